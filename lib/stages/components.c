#include "stages/components.h"

#include "core/view.h"
#include "linalg/dense.h"
#include "model/affine.h"
#include "stages/previous.h"

#include <math.h>

icai_mat icai_units(icai_call *call, const icai_column_stats *stats, bool standardize_by_default)
{
    icai_mat units = icai_copy(call, stats->deviations);
    if (icai_int_or(&call->options->standardize, standardize_by_default))
        return units;
    icai_mat own = icai_col_range(units, 0, stats->variables);
    double common = icai_length(icai_scaled(call, own, 1 / sqrt((double)stats->varying_variables)));
    for (int64_t i = 0; i < own.cols; i++)
        own.values[i] = own.values[i] > 0 ? common : 0;
    return units;
}

/* A stage that was given no criteria has marks for x alone. */
static icai_mat marks_for(icai_call *call, const ica_model *draft, icai_mat columns)
{
    int64_t lacking = draft->variables + draft->criteria - columns.cols;
    return columns.values ? icai_side_by_side(call, columns, icai_zeros(call, 1, lacking))
                          : columns;
}

void icai_store_row_counts(icai_call *call, ica_model *draft, const icai_column_stats *stats)
{
    const icai_fence *fence = stats->rows.fence;
    draft->rows = icai_scalar(call, (double)stats->used);
    draft->dropped_rows = icai_scalar(call, (double)stats->dropped);
    draft->outliers = icai_scalar(call, (double)stats->outliers.count);
    draft->outlier_rows = stats->outliers.stretches;
    /* Under its base's fence, a rotation has no marks of its own. */
    if (!fence || stats->outliers.columns.values)
        draft->outlier_columns = marks_for(call, draft, stats->outliers.columns);
    draft->dominant_rows = stats->dominant.stretches;
    draft->dominant_columns = marks_for(call, draft, stats->dominant.columns);
    draft->fence_center = fence ? fence->center : ICAI_NONE;
    draft->fence_factors = fence ? fence->factors : ICAI_NONE;
    draft->fence_spared = fence && fence->spared.rows > 0 ? fence->spared : ICAI_NONE;
    draft->fence_points = fence ? fence->points : ICAI_NONE;
    uint32_t flags = (fence ? ICA_FLAG_OUTLIERS : 0) |
                     (stats->dominant.stretches.values ? ICA_FLAG_DOMINANT_ROW : 0);
    for (icai_cluster *own = draft->clusters; own < draft->clusters + draft->cluster_count; own++)
        own->flags = icai_scalar(
            call, (icai_flags(own) & ~(ICA_FLAG_OUTLIERS | ICA_FLAG_DOMINANT_ROW)) | flags);
}

ica_model *icai_new_draft(icai_call *call, const icai_column_stats *stats, const char *projection,
                          int64_t clusters, icai_mat units)
{
    ica_model *draft =
        icai_empty_draft(call, projection, stats->variables, stats->criteria, clusters);
    draft->scale = units;
    icai_record_settings(call, draft, projection);
    icai_store_row_counts(call, draft, stats);
    for (int64_t c = 0; c < clusters; c++)
        draft->clusters[c].size = icai_scalar(call, stats->weight);
    return draft;
}

icai_mat icai_given(icai_call *call, const char *key, const icai_setting *setting, int64_t rows,
                    int64_t cols)
{
    if (icai_check_input(call->ctx, key, &setting->matrix, rows, cols) != ICA_OK)
        icai_require(call, ICA_ERR_OPTION);
    return icai_mat_over(icai_writable(&setting->matrix), rows, cols);
}

int64_t icai_components_within(const icai_call *call, int64_t automatic, int64_t available)
{
    return icai_min(icai_int_or(&call->options->components, automatic), available);
}

void icai_flag_shortfall(icai_call *call, icai_cluster *cluster)
{
    if (cluster->unmixing.rows < icai_int_or(&call->options->components, 0))
        icai_flag(call, cluster, ICA_FLAG_FEWER_COMPONENTS);
}

icai_mat icai_in_own_units(icai_call *call, icai_mat slopes, icai_mat units)
{
    icai_mat own = icai_scale_rows_cols(call, ICAI_NONE, slopes, icai_reciprocals(call, units));
    for (int64_t i = 0; i < own.rows; i++)
        for (int64_t j = 0; j < own.cols; j++)
            if (ICAI_AT(slopes, i, j) != 0 && ICAI_AT(units, 0, j) != 0 &&
                !isnormal(ICAI_AT(own, i, j)))
                return ICAI_NONE;
    return own;
}

/* Each component's share of the variance of some columns, measured in the projection's units. */
static icai_mat explained_shares(icai_call *call, const ica_model *draft, const icai_local *local,
                                 icai_mat covariances, int64_t first, int64_t count)
{
    icai_mat shares = icai_zeros(call, 1, covariances.rows);
    icai_mark mark = icai_here(call);
    icai_mat factors = icai_reciprocals(
        call, icai_scale_rows_cols(call, ICAI_NONE, icai_col_range(local->scale, first, count),
                                   icai_col_range(draft->scale, first, count)));
    icai_mat part = icai_roots(call, icai_col_range(local->moments->variances, first, count));
    icai_assign_scaled(part, ICAI_NONE, part, factors);
    double whole = icai_length(part);
    for (int64_t n = 0; whole > 0 && n < shares.cols; n++) {
        icai_assign_scaled(part, ICAI_NONE, icai_block(covariances, n, first, 1, count), factors);
        shares.values[n] = icai_square(icai_length(part) / whole);
    }
    icai_rewind(call, mark);
    return shares;
}

/* Each row is a component's pattern in x: its covariance with what the criteria leave of x. For
 * correlated components it is the regression on all of them, so that it still undoes the map. */
static icai_mat patterns_of(icai_call *call, const ica_model *draft, const icai_cluster *cluster,
                            const icai_local *local, icai_mat map, icai_mat covariances,
                            bool correlated)
{
    int64_t variables = cluster->center.cols;
    if (correlated)
        covariances = icai_solve(
            call, icai_product_t(call, icai_col_range(covariances, 0, map.cols), map), covariances);
    icai_mat own_units =
        icai_scale_rows_cols(call, ICAI_NONE, covariances, icai_reciprocals(call, local->scale));
    icai_mat patterns = icai_col_range(own_units, 0, variables);
    if (draft->kind == ICAI_RESIDUAL) {
        icai_mat with_y = icai_scale_rows_cols(
            call, ICAI_NONE, icai_col_range(own_units, variables, draft->criteria),
            icai_model_scale(call, draft, variables, draft->criteria));
        icai_add(patterns, -1, icai_product_t(call, with_y, cluster->scaled_criteria_mixing));
    }
    return patterns;
}

static double sign_of_largest(icai_mat vector)
{
    double largest = 0;
    for (int64_t i = 0; i < vector.cols; i++)
        if (fabs(ICAI_AT(vector, 0, i)) > fabs(largest))
            largest = ICAI_AT(vector, 0, i);
    return largest < 0 ? -1 : 1;
}

icai_arrangement icai_store_components(icai_call *call, const ica_model *draft,
                                       icai_cluster *cluster, const icai_local *local, icai_mat map,
                                       icai_sources sources)
{
    int64_t variables = draft->variables, criteria = local->scale.cols - variables,
            count = map.rows;
    cluster->center = icai_col_range(local->moments->mean, 0, variables);
    if (criteria > 0)
        cluster->criteria_center = icai_col_range(local->moments->mean, variables, criteria);

    cluster->explained_variance = icai_zeros(call, 1, count);
    cluster->deviations = icai_zeros(call, 1, count);
    cluster->mixing = icai_transposed(icai_zeros(call, count, variables));
    cluster->unmixing = icai_zeros(call, count, variables);
    if (map.cols > variables)
        cluster->criteria_unmixing = icai_zeros(call, count, criteria);
    int64_t *order = ICAI_NEW(call, int64_t, count);
    icai_mat signs = icai_zeros(call, 1, count);

    icai_mark mark = icai_here(call);
    icai_mat covariances = icai_covariance_with(call, local->moments, map);
    icai_mat patterns =
        patterns_of(call, draft, cluster, local, map, covariances, sources == ICAI_CORRELATED);
    icai_mat shares = icai_predicts(draft) && criteria > 0
                          ? explained_shares(call, draft, local, covariances, variables, criteria)
                          : explained_shares(call, draft, local, covariances, 0, variables);
    bool arrange = sources != ICAI_WHITE_IN_ORDER;
    icai_mat ranks = arrange ? icai_copy(call, shares) : icai_zeros(call, 1, count),
             own_signs = icai_filled(call, 1, count, 1);
    for (int64_t n = 0; arrange && n < count; n++)
        own_signs.values[n] = sign_of_largest(icai_row(patterns, n));
    icai_mat previous =
        icai_previous_components(call, local->part.cluster, local->moments, local->scale, map);
    if (previous.values)
        icai_match_previous(call, previous, ranks, own_signs);
    memcpy(order, icai_descending_order(call, ranks), (size_t)count * sizeof *order);
    for (int64_t n = 0; n < count; n++) {
        icai_mat sign = icai_col_range(own_signs, order[n], 1), row = icai_row(map, order[n]);
        signs.values[n] = *sign.values;
        cluster->explained_variance.values[n] = shares.values[order[n]];
        cluster->deviations.values[n] = icai_length(icai_row(patterns, order[n]));
        icai_assign_scaled(icai_col(cluster->mixing, n), sign, icai_row(patterns, order[n]),
                           ICAI_NONE);
        icai_assign_scaled(icai_row(cluster->unmixing, n), sign, icai_col_range(row, 0, variables),
                           local->scale);
        if (map.cols > variables)
            icai_assign_scaled(icai_row(cluster->criteria_unmixing, n), sign,
                               icai_col_range(row, variables, criteria),
                               icai_col_range(local->scale, variables, criteria));
    }
    icai_rewind(call, mark);
    return (icai_arrangement){order, signs};
}
