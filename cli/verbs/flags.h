/* The flags of each verb, described for GLib's parser and its help. */
#ifndef CLI_VERBS_FLAGS_H
#define CLI_VERBS_FLAGS_H

#include "data/stages.h"
#include "reading/selection.h"

typedef enum cli_verb { VERB_FIT = 1, VERB_APPLY = 2, VERB_SHOW = 4 } cli_verb;

/* The command's own flags; the first ones are the choices of columns. */
typedef enum flag_id {
    FLAG_OUTPUT = CHOICES,
    FLAG_PROJECTION,
    FLAG_ROTATION,
    FLAG_LIKE,
    FLAG_DRY_RUN,
    FLAG_MEMBERSHIPS,
    FLAG_LOG_LIKELIHOOD,
    FLAG_INFORMATION,
    FLAG_PREDICT,
    FLAG_REMOVE,
    FLAG_CLUSTER,
    FLAG_OPTIONS,
    FLAG_ARRAY,
    FLAG_SEPARATOR,
    FLAG_DECIMAL,
    FLAG_HEADER,
    FLAG_FOOTER,
    FLAG_ENCODING,
    FLAG_NA,
    FLAG_LETTER_CASE,
    FLAG_AS_IS,
    FLAG_HELP,
    FLAGS
} flag_id;

/* Fails, saying what the flag takes. */
[[nodiscard]] bool refuse_flag_value(flag_id id, const char *text, GError **error);

/* Reads a number that counts from 1, as the report does, into an index. */
[[nodiscard]] bool read_index(const char *flag, const char *text, int64_t count, int64_t *index,
                              GError **error);

/* Every option of the library is a flag of `fit`; a few are flags of `apply` too. */
bool verb_takes_option(cli_verb verb, const ica_option *option);

/* What the parser fills in. */
typedef struct flag_slot {
    gboolean set;  /* a flag that takes no value */
    char **values; /* one that does, each time that it is given */
} flag_slot;

/* A parser for a verb. `slots` has one for each flag_id, one for the operands, and then one for
 * each of the library's options. `texts` comes to own the strings that the parser borrows. */
GOptionContext *flags_parser(cli_verb verb, flag_slot *slots, GPtrArray *texts);

enum { SLOT_OPERANDS = FLAGS, FIRST_OPTION_SLOT };

#endif
