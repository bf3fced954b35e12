#include "stages/projection/regression.h"

#include "model/predict.h"
#include "stages/projection/ridge.h"
#include "stages/rank.h"

#include <math.h>

/* Beside y's deviation. A weaker component explains under 1e-14 of y's variance: 45 roundings. */
constexpr double LEAST_SINGULAR_VALUE = 1e-7;

/* The SVD of the whitened cross-covariance solves S^-1 R R' l = s^2 l without forming S^-1, which
 * does not exist when dummies sum to one. */
icai_regression icai_regress(icai_call *call, const icai_moments *moments, icai_mat whitener,
                             int64_t count)
{
    int64_t variables = whitener.cols, criteria = moments->mean.cols - variables;
    icai_svd svd = icai_svd_of(
        call, icai_col_range(icai_covariance_with(call, moments, whitener), variables, criteria));
    double spread = sqrt(icai_sum(icai_col_range(moments->variances, variables, criteria)));
    count = icai_min(count, icai_count_above(svd.values, LEAST_SINGULAR_VALUE * spread));
    icai_regression fit = {
        .l = icai_product(call, icai_transposed(icai_col_range(svd.left, 0, count)), whitener),
        .m = icai_row_range(svd.right, 0, count),
        .s = icai_col_range(svd.values, 0, count)};
    fit.slopes = icai_product(call, icai_transposed(fit.m),
                              icai_scale_rows_cols(call, fit.s, fit.l, ICAI_NONE));
    return fit;
}

/* Dependent criteria get different penalties, which would leave a faint component too many. */
static int64_t rank_of_criteria(icai_call *call, const icai_moments *moments, int64_t variables,
                                int64_t criteria)
{
    icai_mat select = icai_error_map(call, icai_zeros(call, criteria, variables));
    icai_mat values =
        icai_eigen_of(
            call, icai_col_range(icai_covariance_with(call, moments, select), variables, criteria))
            .values;
    return icai_count_above(values, ICAI_NULL_VARIANCE * values.values[0]);
}

icai_regression icai_reduce_rank(icai_call *call, const icai_moments *moments, icai_mat slopes,
                                 int64_t count)
{
    int64_t variables = slopes.cols, criteria = slopes.rows;
    icai_mat with_x = icai_col_range(icai_covariance_with(call, moments, slopes), 0, variables);
    icai_eigen fitted = icai_eigen_of(call, icai_product_t(call, with_x, slopes));
    icai_mat terms =
        icai_scale_rows_cols(call, ICAI_NONE, slopes,
                             icai_roots(call, icai_col_range(moments->variances, 0, variables)));
    double size =
        icai_sum(icai_col_range(moments->variances, variables, criteria)) + icai_dot(terms, terms);
    count =
        icai_min(count, icai_count_above(fitted.values, icai_square(LEAST_SINGULAR_VALUE) * size));
    if (count > 1)
        count = icai_min(count, rank_of_criteria(call, moments, variables, criteria));
    icai_regression fit = {.m = icai_row_range(fitted.vectors, 0, count),
                           .s = icai_roots(call, icai_col_range(fitted.values, 0, count))};
    icai_mat kept = icai_product(call, fit.m, slopes);
    fit.l = icai_scale_rows_cols(call, icai_reciprocals(call, fit.s), kept, ICAI_NONE);
    fit.slopes = icai_product(call, icai_transposed(fit.m), kept);
    return fit;
}

void icai_store_regression(icai_call *call, const ica_model *draft, icai_cluster *cluster,
                           const icai_local *local, const icai_regression *fit)
{
    icai_mat x_units = icai_col_range(draft->scale, 0, draft->variables);
    icai_mat y_units = icai_col_range(draft->scale, draft->variables, draft->criteria);
    icai_mat sizes = icai_scale_rows_cols(call, ICAI_NONE, x_units,
                                          icai_col_range(local->scale, 0, x_units.cols));
    cluster->singular_values = fit->s;
    cluster->noise =
        icai_scale_rows_cols(call, ICAI_NONE,
                             icai_roots(call, icai_variances_of(call, local->moments,
                                                                icai_error_map(call, fit->slopes))),
                             y_units);
    cluster->regression_center = local->moments->mean;
    cluster->scaled_coefficients = icai_scale_rows_cols(call, y_units, fit->slopes, sizes);
    cluster->coefficients = icai_in_own_units(call, cluster->scaled_coefficients, x_units);
    icai_store_components(call, draft, cluster, local, icai_whitened(call, local, fit->l, 0),
                          ICAI_WHITE);
    icai_flag_shortfall(call, cluster);
}

/* A single linear map's errors follow from the moments. */
static icai_mat linear_errors(icai_call *call, const ica_model *draft,
                              const icai_column_stats *stats)
{
    const icai_moments *moments = &stats->standardized;
    const icai_cluster *cluster = draft->clusters;
    icai_mat y_scale = icai_col_range(stats->scale, draft->variables, draft->criteria);
    icai_mat scale =
        icai_side_by_side(call, icai_model_scale(call, draft, 0, draft->variables), y_scale);
    icai_mat misses = icai_error_map(
        call, icai_scale_rows_cols(call, y_scale, cluster->scaled_coefficients, ICAI_NONE));
    icai_mat shift = icai_scale_rows_cols(
        call, ICAI_NONE, icai_plus(call, moments->mean, -1, cluster->regression_center), scale);
    icai_mat map = icai_scale_rows_cols(
        call, ICAI_NONE, misses, icai_scale_rows_cols(call, ICAI_NONE, stats->deviations, scale));
    icai_mat errors = icai_variances_of(call, moments, map);
    for (int64_t k = 0; k < errors.cols; k++)
        errors.values[k] += icai_square(icai_dot(icai_row(misses, k), shift));
    return errors;
}

void icai_store_r2(icai_call *call, ica_model *draft, icai_column_stats *stats)
{
    icai_mat scale = icai_col_range(stats->scale, stats->variables, stats->criteria);
    bool linear = draft->cluster_count == 1 && !icai_has_pursuit(draft, draft->clusters);
    draft->r2 = linear ? linear_errors(call, draft, stats)
                       : icai_prediction_errors(call, draft, &stats->rows, scale);
    for (int64_t k = 0; k < stats->criteria; k++)
        draft->r2.values[k] = scale.values[k] > 0 ? 1 - draft->r2.values[k] : 0;
}
