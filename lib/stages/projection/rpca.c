/* Regression-PCA on all the rows. */
#include "stages/projection/regression.h"
#include "stages/rank.h"

static ica_model *draft_rpca(icai_call *call, const void *data)
{
    icai_column_stats *stats = icai_stats_of_data(call, data, true, ICAI_COVARIANCE_OR_ROOT);
    ica_model *draft = icai_new_draft(call, stats, "rpca", 1, icai_units(call, stats, true));
    draft->kind = ICAI_REGRESSION;
    icai_eigen spectrum = icai_spectrum_of_x(call, stats);
    int64_t rank = spectrum.values.cols;
    icai_local all = icai_all_rows(stats);

    icai_mat whitener = icai_whitened(call, &all, icai_principal_whitener(call, spectrum, rank), 0);
    icai_regression fit = icai_regress(call, all.moments, whitener,
                                       icai_components_within(call, stats->criteria, rank));

    icai_store_regression(call, draft, draft->clusters, &all, &fit, 0);
    icai_store_r2(call, draft, stats);
    draft->rank = icai_scalar(call, (double)rank);
    icai_flag(call, draft->clusters,
              stats->used < ICAI_LEAST_ROWS_PER_COLUMN * rank ? ICA_FLAG_FEW_ROWS : 0);
    return draft;
}

ica_status ica_rpca(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "rpca", draft_rpca, data, out);
}
