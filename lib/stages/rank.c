#include "stages/rank.h"

#include "pass/score.h"

#include <float.h>
#include <math.h>

/* On singular values: 8 roundings of a float32, and squared, 4500 of the covariance's doubles. */
constexpr double DEFAULT_RANK_TOL = 1e-6;

/* Components whose covariance is this near the identity are white: it is five digits below the
 * rotations' tolerance. */
constexpr double WHITE_ENOUGH = 1e-10;

/* A column's mean fourth power; Laplace's is 6. */
constexpr double HEAVY_FOURTH = 10;

/* The tolerance then stays 225 roundings above what an eigenvalue can show. */
constexpr double LEAST_SHARE = 0.05;

/* A few peaks that every column shares can hold nearly all the variance, and would hide real
 * directions under the default tolerance. So that goes by about the share which they leave. */
static double share_without_peaks(const icai_column_stats *stats)
{
    double least_fourth = INFINITY;
    for (int64_t col = 0; col < stats->variables; col++)
        if (stats->deviations.values[col] > 0)
            least_fourth = fmin(least_fourth, stats->fourths.values[col]);
    return fmax(LEAST_SHARE, fmin(1, HEAVY_FOURTH / least_fourth));
}

/* In place. */
static icai_eigen cut_rank(icai_call *call, const icai_column_stats *stats, icai_eigen eigen)
{
    const icai_setting *rank_tol = &call->options->rank_tol;
    /* x's own largest eigenvalue is at least 1, and a remainder is judged beside x. */
    double largest = fmax(1, ICAI_AT(eigen.values, 0, 0));
    double tolerance = icai_real_or(rank_tol, DEFAULT_RANK_TOL * sqrt(share_without_peaks(stats)));
    double floor = largest * fmax(icai_square(tolerance), 8 * DBL_EPSILON);
    icai_mat noise = icai_zeros(call, 1, stats->variables);
    int64_t rank = 0;
    for (int64_t k = 0; k < eigen.values.cols; k++) {
        double value = ICAI_AT(eigen.values, 0, k);
        icai_assign_scaled(noise, ICAI_NONE, icai_row(eigen.vectors, k), stats->rounding);
        if (value >= floor && (!rank_tol->automatic || value > icai_dot(noise, noise))) {
            ICAI_AT(eigen.values, 0, rank) = value;
            icai_assign(icai_row(eigen.vectors, rank++), icai_row(eigen.vectors, k));
        }
    }
    return (icai_eigen){icai_col_range(eigen.values, 0, rank),
                        icai_row_range(eigen.vectors, 0, rank)};
}

icai_eigen icai_spectrum_of(icai_call *call, const icai_column_stats *stats, icai_mat covariance)
{
    return cut_rank(call, stats, icai_eigen_of(call, covariance));
}

static icai_eigen eigen_of_x(icai_call *call, const icai_moments *moments, int64_t variables)
{
    if (!moments->root.values)
        return icai_eigen_of(call, icai_block(moments->covariance, 0, 0, variables, variables));
    /* R R' is small, and has the same eigenvalues as R' R. */
    icai_mat root = icai_col_range(moments->root, 0, variables);
    icai_eigen small = icai_eigen_of(call, icai_product_t(call, root, root));
    int64_t count = icai_count_above(small.values, DBL_EPSILON * small.values.values[0]);
    return (icai_eigen){icai_col_range(small.values, 0, count),
                        icai_product(call, icai_principal_whitener(call, small, count), root)};
}

icai_eigen icai_spectrum_of_x(icai_call *call, const icai_column_stats *stats)
{
    icai_eigen spectrum =
        cut_rank(call, stats, eigen_of_x(call, &stats->standardized, stats->variables));
    if (spectrum.values.cols == 0)
        icai_fail(call, ICA_ERR_DATA, "x has no variance beyond the rounding of its values");
    return spectrum;
}

icai_mat icai_relative_sizes(icai_call *call, const icai_column_stats *stats, icai_mat units)
{
    return icai_col_range(
        icai_scale_rows_cols(call, ICAI_NONE, stats->deviations, icai_reciprocals(call, units)), 0,
        stats->variables);
}

/* With the correlation matrix E d E', the whitener d^-1/2 E' is accurate in any mix of units, and
 * stays so under the rotation Q that takes it to the principal axes, from the SVD of d^1/2 E'
 * sizes. */
icai_eigen icai_principal_axes(icai_call *call, icai_eigen spectrum, icai_mat sizes, int64_t count)
{
    icai_mat roots = icai_roots(call, spectrum.values);
    icai_eigen axes = {icai_zeros(call, 1, roots.cols), icai_zeros(call, count, sizes.cols)};
    icai_mark mark = icai_here(call);
    icai_eigen q = icai_left_axes(call, icai_scale_rows_cols(call, roots, spectrum.vectors, sizes));
    icai_mat turn = icai_scale_rows_cols(call, ICAI_NONE, icai_row_range(q.vectors, 0, count),
                                         icai_reciprocals(call, roots));
    icai_assign(axes.values, q.values);
    icai_assign(axes.vectors, icai_product(call, turn, spectrum.vectors));
    icai_rewind(call, mark);
    return axes;
}

/* The moments carry a rounding error, which the map magnifies by the square of its size. Where that
 * would show, the outputs are measured on the rows themselves. */
static icai_mat covariance_of_outputs(icai_call *call, const icai_local *local, icai_mat map)
{
    const icai_moments *moments = local->moments;
    icai_mat spreads = icai_roots(call, icai_col_range(moments->variances, 0, map.cols));
    double size = icai_largest_magnitude(icai_scale_rows_cols(call, ICAI_NONE, map, spreads));
    if (moments->root.values || DBL_EPSILON * size * size * (double)map.cols < 10 * WHITE_ENOUGH)
        return icai_product_t(
            call, icai_col_range(icai_covariance_with(call, moments, map), 0, map.cols), map);
    icai_signal outputs = icai_signal_of(local->part, moments->mean,
                                         icai_col_range(local->scale, 0, map.cols), map, 0);
    return icai_score(call, &outputs, icai_identity(call, map.rows),
                      (icai_request){.contrast = ICAI_VARIANCE})
        .cross;
}

icai_mat icai_whitened(icai_call *call, const icai_local *local, icai_mat map, double floor)
{
    if (map.rows == 0)
        return map;
    icai_mat covariance = icai_zeros(call, map.rows, map.rows);
    icai_mark mark = icai_here(call);
    icai_assign(covariance, covariance_of_outputs(call, local, map));
    icai_rewind(call, mark);
    if (icai_distance_from_identity(covariance) < WHITE_ENOUGH)
        return map;
    icai_eigen eigen = icai_eigen_of(call, covariance);
    double rounding = icai_square(DEFAULT_RANK_TOL) * ICAI_AT(eigen.values, 0, 0);
    int64_t kept = icai_count_above(eigen.values, fmax(floor, fmax(rounding, DBL_MIN)));
    return icai_product(call,
                        kept == map.rows ? icai_inverse_root(call, eigen)
                                         : icai_principal_whitener(call, eigen, kept),
                        map);
}
