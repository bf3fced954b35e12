/* Running a stage by its name. */
#include "core/context.h"

ica_status ica_fit(ica_ctx *ctx, const char *stage, const ica_data *data, const ica_model *base,
                   ica_model **out)
{
    if (out)
        *out = nullptr;
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    if (!stage)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the stage's name is NULL");
#define PROJECTION(name, ...)                                                                      \
    if (strcmp(stage, #name) == 0)                                                                 \
        return base ? icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s is a projection, and takes no base",  \
                                  stage)                                                           \
                    : ica_##name(ctx, data, out);
#define ROTATION(name, ...)                                                                        \
    if (strcmp(stage, #name) == 0)                                                                 \
        return ica_##name(ctx, data, base, out);
#include "stages/stages.def"
    return icai_refuse(ctx, ICA_ERR_ARGUMENT, "there is no stage \"%.60s\"", stage);
}
