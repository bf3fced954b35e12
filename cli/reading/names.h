/* Finds a file's columns by the names, numbers and ranges that a user or a model gives. */
#ifndef CLI_READING_NAMES_H
#define CLI_READING_NAMES_H

#include "reading/input.h"

typedef enum cli_choice {
    CHOSEN_COLUMNS,
    CHOSEN_CRITERIA,
    CHOSEN_WEIGHTS,
    CHOSEN_IGNORE,
    CHOSEN_CATEGORICAL,
    CHOICES
} cli_choice;

/* What the user gave to each flag, or nullptr: names, numbers and ranges, separated by commas. */
typedef struct cli_selection {
    const char *const *lists[CHOICES];
    letter_case rule; /* for the categories of a new model */
} cli_selection;

extern const char *const choice_flags[CHOICES];

enum { NOT_FOUND = -1, NOT_UNIQUE = -2 };

/* A file's columns, indexed by name, with the flags that have named each. */
typedef struct name_index {
    const cli_input *input;
    GHashTable *exact, *folded; /* from a name to its position + 1, or NOT_UNIQUE + 1 */
    GArray *choices;            /* for each column, a byte with a bit for each choice */
} name_index;

name_index name_index_of(const cli_input *input);
void name_index_clear(name_index *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(name_index, name_index_clear)

/* Marks the columns that each flag names. Those that --ignore names can then no longer be found. */
[[nodiscard]] bool choose_columns(name_index *index, const cli_selection *selection,
                                  GError **error);
bool is_chosen(const name_index *index, guint position, cli_choice choice);

/* Whether a column holds anything, and is not ignored. */
bool is_available(const name_index *index, guint position);

/* Whether a column is no data by the look of it, and no flag has named it. */
bool is_set_aside(const name_index *index, guint position);

/* A position, NOT_FOUND or NOT_UNIQUE. */
int find_name(const name_index *index, const char *name);

/* Fails with the reason that find_name() gives no position. */
[[nodiscard]] bool refuse_name(const name_index *index, const char *name, int code, GError **error);

#endif
