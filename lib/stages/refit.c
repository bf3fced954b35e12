/* Fitting a model's stages again, on new rows. */
#include "model/affine.h"
#include "stages/stage.h"

#include <inttypes.h>

typedef struct request {
    const ica_data *data;
    const ica_model *previous;
} request;

/* It also gives the options the previous model's sizes. */
static void prepare(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const ica_model *previous = asked->previous;
    icai_options *options = &call->ctx->options;
    icai_require(call, icai_check_cluster(call->ctx, previous, 0));
    icai_require_columns(call, previous, asked->data, previous->kind == ICAI_RESIDUAL);
    if (icai_int_or(&options->clusters, previous->cluster_count) != previous->cluster_count)
        icai_fail(call, ICA_ERR_OPTION,
                  "option clusters is %" PRId64 ", but a refit keeps the model's %" PRId64,
                  options->clusters.integer, previous->cluster_count);
    options->clusters = (icai_setting){.integer = previous->cluster_count};
    int64_t components = 0;
    for (int64_t c = 0; c < previous->cluster_count; c++)
        components = icai_max(components, previous->clusters[c].unmixing.rows);
    options->components = (icai_setting){.integer = icai_int_or(&options->components, components)};
}

static ica_status run_stages(ica_ctx *ctx, const ica_data *data, const ica_model *previous,
                             ica_model **out)
{
    bool imported = strcmp(previous->projection, ICAI_IMPORTED) == 0;
    const char *projection = imported ? "whiten" : previous->projection;
    const char *rotation = imported && !*previous->rotation ? "fastica" : previous->rotation;
    if (!*rotation)
        return ica_fit(ctx, projection, data, nullptr, out);
    ica_model *base = nullptr;
    ica_status status = ica_fit(ctx, projection, data, nullptr, &base);
    if (status == ICA_OK)
        status = ica_fit(ctx, rotation, data, base, out);
    ica_model_free(base);
    return status;
}

ica_status ica_refit(ica_ctx *ctx, const ica_data *data, const ica_model *previous, ica_model **out)
{
    if (out)
        *out = nullptr;
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    icai_setting clusters = ctx->options.clusters, components = ctx->options.components;
    ica_status status =
        icai_run(ctx, "refit", ICAI_COLLECTIVE, prepare, &(request){data, previous});
    ctx->previous = previous;
    if (status == ICA_OK)
        status = run_stages(ctx, data, previous, out);
    ctx->previous = nullptr;
    ctx->options.clusters = clusters;
    ctx->options.components = components;
    return status;
}
