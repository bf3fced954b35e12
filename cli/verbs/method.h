/* The choice of a projection and a rotation. */
#ifndef CLI_VERBS_METHOD_H
#define CLI_VERBS_METHOD_H

#include "data/stages.h"
#include "verbs/arguments.h"

typedef struct cli_method {
    const ica_stage *projection;
    const ica_stage *rotation; /* nullptr for none */
} cli_method;

/* Refuses an option that neither stage reads. */
[[nodiscard]] bool method_choose(const cli_arguments *arguments, cli_method *method,
                                 GError **error);

#endif
