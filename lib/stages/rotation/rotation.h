/* What every rotation does around its solver. */
#ifndef ICAI_ROTATION_H
#define ICAI_ROTATION_H

#include "stages/rotation/solver.h"

/* The whole of a public rotation function. */
ica_status icai_make_rotation(ica_ctx *ctx, const char *name,
                              icai_method (*choose)(const icai_options *), const ica_data *data,
                              const ica_model *base, ica_model **out);

#endif
