/* The command line. */
#ifndef CLI_VERBS_ARGUMENTS_H
#define CLI_VERBS_ARGUMENTS_H

#include "verbs/flags.h"

typedef struct cli_arguments {
    ica_ctx *ctx;              /* holds the library's options */
    GHashTable *options_given; /* from their keys to the text that was typed */
    const char *values[FLAGS]; /* nullptr if not given */
    ica_model *previous;       /* what --like names; its options count as given */
    cli_selection selection;
    input_options input;
    char **files; /* ended by nullptr */
    guint file_count;

    GArray *slots; /* these own the text that the rest points to */
    char *help;    /* the flags' part of the help, if --help was given */
} cli_arguments;

/* argv[0] is the verb. */
[[nodiscard]] bool arguments_parse(cli_arguments *arguments, cli_verb verb, char **argv,
                                   GError **error);
void arguments_clear(cli_arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_arguments, arguments_clear)

#endif
