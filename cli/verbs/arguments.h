/* The command line. */
#ifndef CLI_VERBS_ARGUMENTS_H
#define CLI_VERBS_ARGUMENTS_H

#include "data/stages.h"
#include "reading/selection.h"

typedef enum cli_verb { VERB_FIT = 1, VERB_APPLY = 2, VERB_SHOW = 4 } cli_verb;

/* The command's own flags; the first ones are the choices of columns. */
typedef enum flag_id {
    FLAG_OUTPUT = CHOICES,
    FLAG_PROJECTION,
    FLAG_ROTATION,
    FLAG_DRY_RUN,
    FLAG_MEMBERSHIPS,
    FLAG_PREDICT,
    FLAG_REMOVE,
    FLAG_CLUSTER,
    FLAG_OPTIONS,
    FLAG_ARRAY,
    FLAG_SEPARATOR,
    FLAG_DECIMAL,
    FLAG_HEADER,
    FLAG_ENCODING,
    FLAG_HELP,
    FLAGS
} flag_id;

typedef struct cli_flag {
    const char *name;
    const char *value; /* what it takes, or nullptr */
    unsigned verbs;
    const char *help;
} cli_flag;

extern const cli_flag own_flags[FLAGS];

/* What a flag takes, or nullptr. The result is the caller's. */
char *flag_value(flag_id id);

/* Fails, saying what the flag takes. */
[[nodiscard]] bool refuse_flag_value(flag_id id, const char *text, GError **error);

/* Reads a number that counts from 1, as the report does, into an index. */
[[nodiscard]] bool read_index(const char *flag, const char *text, int64_t count, int64_t *index,
                              GError **error);

/* Every option of the library is a flag of `fit`; a few are flags of `apply` too. */
bool verb_takes_option(cli_verb verb, const ica_option *option);

typedef struct cli_arguments {
    ica_ctx *ctx;              /* holds the library's options */
    GHashTable *options_given; /* from their keys to the text that was typed */
    const char *values[FLAGS]; /* nullptr if not given */
    cli_selection selection;
    input_options input;
    char **files;
    int file_count;
} cli_arguments;

/* argv[0] is the verb. */
[[nodiscard]] bool arguments_parse(cli_arguments *arguments, cli_verb verb, int argc, char **argv,
                                   GError **error);
void arguments_clear(cli_arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_arguments, arguments_clear)

#endif
