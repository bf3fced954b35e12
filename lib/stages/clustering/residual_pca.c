/* Principal components that are uncorrelated with the criteria. */
#include "stages/clustering/choice.h"
#include "stages/clustering/varieties.h"
#include "stages/rank.h"

#include <math.h>

/* Projects x on the complement of its covariances with y, in the projection's units. What is left
 * is uncorrelated with y, and needs no y to compute. */
static icai_remainder filtered(icai_call *call, const icai_column_stats *stats, icai_mat sizes)
{
    icai_mat all = stats->standardized.covariance;
    int64_t variables = stats->variables;
    icai_svd ties = icai_svd_of(call, icai_block(all, variables, 0, stats->criteria, variables));
    double rounding = icai_length(icai_col_range(stats->rounding, variables, stats->criteria));
    double floor = fmax(1e-12, fmax(1e-6, rounding) * ties.values.values[0]);
    icai_mat tied = icai_row_range(ties.right, 0, icai_count_above(ties.values, floor));
    icai_mat basis = icai_orthonormal(
        call, icai_unit_rows(call, icai_scale_rows_cols(call, ICAI_NONE, tied, sizes)));
    icai_mat map =
        icai_scale_rows_cols(call, icai_reciprocals(call, sizes),
                             icai_deflated(call, icai_identity(call, variables), basis), sizes);
    icai_mat covariances = icai_product(call, map, icai_block(all, 0, 0, variables, variables));
    return (icai_remainder){.map = map, .covariance = icai_product_t(call, covariances, map)};
}

static ica_model *fit_residual_pca(icai_call *call, icai_column_stats *stats, int64_t clusters)
{
    bool filter = icai_is(&call->options->residual, "project");
    bool local = clusters > 1 || icai_is(&call->options->clusters, "choose");
    if (filter && local)
        icai_fail(call, ICA_ERR_OPTION, "option residual=project is global: it needs clusters=1");
    icai_mat units = icai_units(call, stats, true), sizes = icai_relative_sizes(call, stats, units);
    icai_remainder left = filter ? filtered(call, stats, sizes)
                                 : icai_remainder_of(call, &stats->standardized, stats->variables);
    icai_eigen spectrum = icai_spectrum_of(call, stats, left.covariance);
    int64_t rank = spectrum.values.cols;
    if (rank == 0)
        icai_fail(call, ICA_ERR_DATA, "nothing is left of x once the criteria are taken out");
    if (local)
        return icai_draft_varieties(call, stats, clusters, rank);

    ica_model *draft = icai_new_draft(call, stats, "residual_pca", 1, units);
    draft->kind = filter ? ICAI_COMPONENTS : ICAI_RESIDUAL;
    icai_local all = icai_all_rows(stats);
    icai_eigen axes =
        icai_principal_axes(call, spectrum, sizes, icai_components_within(call, rank, rank));
    icai_mat map = icai_product(call, axes.vectors, left.map);
    if (!filter)
        icai_store_slopes(call, draft, &all, left.slopes, draft->clusters);
    icai_store_components(call, draft, draft->clusters, &all, icai_whitened(call, &all, map, 0),
                          ICAI_WHITE);
    draft->rank = icai_scalar(call, (double)rank);
    icai_flag_shortfall(call, draft->clusters);
    icai_flag(call, draft->clusters,
              stats->used < ICAI_LEAST_ROWS_PER_COLUMN * (map.rows + stats->criteria)
                  ? ICA_FLAG_FEW_ROWS
                  : 0);
    return draft;
}

static ica_model *draft_residual_pca(icai_call *call, const void *data)
{
    return icai_draft_clusters(call, icai_stats_of_data(call, data, true, ICAI_COVARIANCE),
                               fit_residual_pca, 1);
}

ica_status ica_residual_pca(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "residual_pca", draft_residual_pca, data, out);
}
