#include "stages/projection/rpca.h"

#include "stages/projection/folds.h"
#include "stages/projection/regression.h"
#include "stages/projection/ridge.h"
#include "stages/rank.h"

static icai_regression regress(icai_call *call, icai_column_stats *stats, icai_eigen spectrum,
                               icai_cluster *cluster)
{
    icai_local all = icai_all_rows(stats);
    int64_t rank = spectrum.values.cols,
            count = icai_components_within(call, stats->criteria, rank);
    /* Least squares leans on the weakest directions, so its whitener is checked on the rows. */
    if (icai_real_or(&call->options->ridge, 1) == 0) {
        cluster->ridge = icai_zeros(call, 1, stats->criteria);
        return icai_regress(
            call, all.moments,
            icai_whitened(call, &all, icai_principal_whitener(call, spectrum, rank), 0), count);
    }
    icai_tridiagonal x = icai_diagonal_form(call, spectrum);
    icai_mat criteria = icai_error_map(call, icai_zeros(call, stats->criteria, stats->variables));
    icai_ridge_fit ridge = icai_ridge(
        call, &x,
        icai_col_range(icai_covariance_with(call, all.moments, criteria), 0, stats->variables),
        icai_col_range(all.moments->variances, stats->variables, stats->criteria), stats->repeated);
    cluster->ridge = ridge.penalties;
    return icai_reduce_rank(call, all.moments, ridge.slopes, count);
}

ica_model *icai_draft_rpca(icai_call *call, icai_column_stats *stats)
{
    ica_model *draft = icai_new_draft(call, stats, "rpca", 1, icai_units(call, stats, true));
    draft->kind = ICAI_REGRESSION;
    icai_eigen spectrum = icai_spectrum_of_x(call, stats);
    int64_t rank = spectrum.values.cols;
    icai_regression fit = regress(call, stats, spectrum, draft->clusters);

    icai_local all = icai_all_rows(stats);
    icai_store_regression(call, draft, draft->clusters, &all, &fit);
    icai_store_r2(call, draft, stats);
    draft->rank = icai_scalar(call, (double)rank);
    icai_flag(call, draft->clusters,
              stats->used < ICAI_LEAST_ROWS_PER_COLUMN * rank ? ICA_FLAG_FEW_ROWS : 0);
    return draft;
}

static ica_model *draft_rpca(icai_call *call, const void *data)
{
    icai_column_stats *stats = icai_stats_of_data(call, data, true, ICAI_COVARIANCE_OR_ROOT);
    icai_check_folds(call, stats, 1);
    ica_model *draft = icai_draft_rpca(call, stats);
    icai_cross_validate(call, stats, draft, icai_draft_rpca, nullptr);
    return draft;
}

ica_status ica_rpca(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "rpca", draft_rpca, data, out);
}
