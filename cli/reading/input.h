/* A table or a recording: opened to learn its columns, then read for those that are wanted. */
#ifndef CLI_READING_INPUT_H
#define CLI_READING_INPUT_H

#include "reading/audio.h"
#include "reading/edf.h"
#include "reading/layout.h"

typedef struct input_options {
    cli_dialect dialect;
    const char *encoding; /* nullptr for UTF-8 */
    bool allow_missing;
    bool for_fit; /* the columns are still to be decided, so counters may be left out */
    int threads;
} input_options;

typedef struct cli_input {
    const char *path; /* of the first file */
    input_options options;
    GArray *headings;
    GBytes *text; /* a table has these two, */
    cli_layout layout;
    GArray *audio; /* and a recording one of these */
    edf_file *edf;
} cli_input;

/* The caller sets `options`. The paths end in nullptr, and "-" is standard input. Errors name the
 * file. */
[[nodiscard]] bool input_open(cli_input *input, const char *const *paths, GError **error);

/* As input_open(), on a table that is already in memory. The caller sets `path` too. */
[[nodiscard]] bool input_open_text(cli_input *input, GBytes *text, GError **error);

void input_clear(cli_input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_input, input_clear)

/* How many columns audio or a table without a header has; 0 where the file names them. */
int64_t input_numbered_columns(const cli_input *input);

/* Reads the columns, which must have different positions, with their categories as dummies.
 * For a fit, it may take some off the list. */
[[nodiscard]] bool input_read(cli_input *input, GPtrArray *columns, cli_dataset *data,
                              GError **error);

static inline const cli_heading *input_heading(const cli_input *input, guint position)
{
    return &g_array_index(input->headings, cli_heading, position);
}

#endif
