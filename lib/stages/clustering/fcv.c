/* Fuzzy c-varieties, and with no components fuzzy c-means. */
#include "stages/clustering/choice.h"
#include "stages/clustering/varieties.h"
#include "stages/rank.h"

static bool wants_points(const icai_call *call)
{
    return icai_int_or(&call->options->components, -1) == 0;
}

static ica_model *fit_varieties(icai_call *call, icai_column_stats *stats, int64_t clusters)
{
    int64_t rank = wants_points(call) ? -1 : icai_spectrum_of_x(call, stats).values.cols;
    return icai_draft_varieties(call, stats, clusters, rank);
}

static ica_model *draft_fcv(icai_call *call, const void *data)
{
    icai_detail detail = wants_points(call) ? ICAI_VARIANCES : ICAI_COVARIANCE;
    return icai_draft_clusters(call, icai_stats_of_data(call, data, false, detail), fit_varieties,
                               2);
}

ica_status ica_fcv(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "fcv", draft_fcv, data, out);
}
