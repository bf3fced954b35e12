/* Fuzzy c-varieties, and with no components fuzzy c-means. */
#include "stages/clustering/clustering.h"
#include "stages/clustering/varieties.h"
#include "stages/rank.h"

static ica_model *draft_fcv(icai_call *call, const void *data)
{
    bool points = icai_int_or(&call->options->components, -1) == 0;
    icai_column_stats *stats =
        icai_stats_of_data(call, data, false, points ? ICAI_VARIANCES : ICAI_COVARIANCE);
    int64_t rank = points ? -1 : icai_spectrum_of_x(call, stats).values.cols;
    return icai_draft_varieties(call, stats, icai_clusters_wanted(call, 2), rank);
}

ica_status ica_fcv(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "fcv", draft_fcv, data, out);
}
