/* The library's stages by name. */
#ifndef CLI_DATA_STAGES_H
#define CLI_DATA_STAGES_H

#include "base/common.h"

typedef struct cli_stage {
    const char *name; /* as the library has it */
    const char *title;
    ica_status (*project)(ica_ctx *, const ica_data *, ica_model **);
    ica_status (*rotate)(ica_ctx *, const ica_data *, const ica_model *, ica_model **);
    bool needs_criteria, can_cluster;
} cli_stage;

const cli_stage *find_stage(const char *name);

/* What to call a stage in a report. */
const char *stage_title(const char *name);

#endif
