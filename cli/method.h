/* The library's stages by name, and the choice among them. */
#ifndef CLI_METHOD_H
#define CLI_METHOD_H

#include "arguments.h"

typedef struct cli_stage {
    const char *name; /* as the library has it */
    const char *title;
    ica_status (*project)(ica_ctx *, const ica_data *, ica_model **);
    ica_status (*rotate)(ica_ctx *, const ica_data *, const ica_model *, ica_model **);
    bool needs_criteria, can_cluster;
} cli_stage;

typedef struct cli_method {
    const cli_stage *projection;
    const cli_stage *rotation; /* NULL for none */
} cli_method;

bool method_choose(const cli_arguments *arguments, cli_method *method, GError **error);

/* What to call a stage in a report. */
const char *stage_title(const char *name);

#endif
