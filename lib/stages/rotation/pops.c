#include "stages/rotation/pops.h"

#include "linalg/orthogonal.h"
#include "pass/distant.h"
#include "pass/quantile.h"
#include "pass/screening.h"

#include <math.h>

/* An output's share in the squared weights that all give to a column. Most faults that take an
 * output have over 0.99. EEG and gene expression have at most 0.93. */
constexpr double OWN_COLUMN = 0.97;

/* Among few outputs, such a share proves less. Its chance must be under this. */
constexpr double CHANCE = 0.05;

/* A step in a ninth of the rows has this, and Laplace values have 3. */
constexpr double LEAST_KURTOSIS = 4;

/* Rounds go on while the fence comes in to under this share. Each takes two passes. */
constexpr double LOWERED = 0.75;
enum { MOST_ROUNDS = 8 };

/* The column's share in the peaks' squared size: in the deviations of all the rows, which takes no
 * pass, and then in those of the other rows. */
constexpr double MAINLY = 0.5;
constexpr double ONLY = 0.8;

/* Beside each output's variance of 1 on all the rows. */
constexpr double LEAST_VARIANCE = 1e-11;

/* A fault takes a few stretches, and 4 deviations leave 0.35% of Laplace values outside. Lognormal
 * values leave 3%, and so did the rush hours in a table of rentals. */
constexpr double FEW_STRETCHES = 8;
constexpr double STRETCHES_EACH_ROW = 0.006;

/* The peaks' size, over the deviation of their output on the other rows. Blinks and heartbeats
 * reach
 * 64. Past this the output is the peaks alone, and whatever source lay in its direction is lost. */
constexpr double REMOTE = 1000;

typedef struct suspects {
    int64_t count;
    int64_t *outputs, *columns;
} suspects;

static bool peaks_in(icai_call *call, const icai_cluster *fitted, int64_t output, int64_t col,
                     const icai_column_stats *stats, double share)
{
    icai_mat peak =
        icai_scale_rows_cols(call, ICAI_NONE, icai_col(fitted->mixing, output), stats->scale);
    return icai_square(peak.values[col]) > share * icai_dot(peak, peak);
}

static suspects outputs_that_own_a_column(icai_call *call, const icai_cluster *fitted,
                                          const icai_column_stats *all)
{
    int64_t size = fitted->unmixing.rows;
    suspects found = {0, ICAI_NEW(call, int64_t, size), ICAI_NEW(call, int64_t, size)};
    icai_mat lengths = icai_row_lengths(call, icai_transposed(fitted->unmixing));
    icai_mat cosines =
        icai_scale_rows_cols(call, ICAI_NONE, fitted->unmixing, icai_reciprocals(call, lengths));
    for (int64_t n = 0; n < size; n++) {
        int64_t col = icai_largest_at(icai_row(cosines, n));
        double share = icai_square(ICAI_AT(cosines, n, col));
        if (fitted->kurtosis.values[n] > LEAST_KURTOSIS && share > OWN_COLUMN &&
            (double)size * pow(fmax(0, 1 - share), (double)(size - 1) / 2) < CHANCE &&
            peaks_in(call, fitted, n, col, all, MAINLY)) {
            found.outputs[found.count] = n;
            found.columns[found.count++] = col;
        }
    }
    return found;
}

/* Any fence that the rows have already stays a part of it. */
static const icai_fence *fence_around(icai_call *call, const icai_column_stats *all,
                                      icai_mat center, icai_mat factors)
{
    const icai_fence *earlier = all->rows.fence;
    if (!earlier)
        return icai_new_fence(call, center, factors, icai_row_range(factors, 0, 0), ICAI_NONE);
    factors = icai_side_by_side(call, icai_transposed(earlier->factors), icai_transposed(factors));
    return icai_new_fence(call, earlier->center, icai_transposed(factors), earlier->spared,
                          earlier->points);
}

/* What the other outputs do not predict of the suspects, on these rows. A fit's error leaks enough
 * of the others to hide a pop's tail. Each row of the result is still 1 for the suspect's own unit.
 */
static icai_mat unpredicted(icai_call *call, const icai_cluster *fitted, suspects found,
                            const icai_column_stats *rest, icai_mat spreads)
{
    icai_mat map = icai_scale_rows_cols(call, ICAI_NONE, fitted->unmixing, rest->deviations);
    icai_mat covariance =
        icai_product_t(call, icai_covariance_with(call, &rest->standardized, map), map);
    icai_eigen eigen = icai_eigen_of(call, covariance);
    for (int64_t k = 0; k < map.rows; k++)
        eigen.values.values[k] = fmax(eigen.values.values[k], LEAST_VARIANCE);
    icai_mat root = icai_inverse_root(call, eigen);
    icai_mat inverse =
        icai_product(call, icai_rows_in_order(call, root, found.outputs, found.count), root);
    for (int64_t i = 0; i < found.count; i++) {
        double variance = 1 / ICAI_AT(inverse, i, found.outputs[i]);
        icai_scale(icai_row(inverse, i), variance);
        spreads.values[i] = sqrt(variance);
    }
    return icai_product(call, inverse, fitted->unmixing);
}

/* An output with no variance on the other rows, as a rare 0/1 column's, has no source to lose. */
static bool is_remote(double kurtosis, double spread)
{
    return icai_square(spread) > 4 * LEAST_VARIANCE && REMOTE * spread < sqrt(kurtosis);
}

/* Lowers a fence from the outputs' peaks until it meets their other rows. */
static icai_pops fence_off_peaks(icai_call *call, const icai_cluster *fitted, suspects found,
                                 icai_column_stats *all, double reach)
{
    icai_mat directions = icai_rows_in_order(call, fitted->unmixing, found.outputs, found.count);
    icai_mat kurtosis = icai_entries_in_order(call, fitted->kurtosis, found.outputs, found.count);
    icai_mat reaches = icai_scaled(call, icai_roots(call, kurtosis), 0.5);
    icai_mat center = all->standardized.mean, spreads = icai_zeros(call, 1, found.count);
    icai_pops pops = {};
    for (int round = 0, lowered = true; round < MOST_ROUNDS && lowered; round++) {
        const icai_fence *fence = fence_around(
            call, all, center,
            icai_scale_rows_cols(call, icai_reciprocals(call, reaches), directions, ICAI_NONE));
        if (!icai_leaves_out_a_few(call, all, fence))
            break;
        icai_column_stats *rest = icai_stats_inside(call, all, fence);
        pops = (icai_pops){{fence, .most = all->used - rest->used}, .rest = rest};
        center = rest->standardized.mean;
        directions = unpredicted(call, fitted, found, rest, spreads);
        lowered = false;
        for (int64_t i = 0; i < found.count; i++) {
            pops.remote |= is_remote(kurtosis.values[i], spreads.values[i]);
            lowered |= reach * spreads.values[i] < LOWERED * reaches.values[i];
            reaches.values[i] = reach * spreads.values[i];
        }
    }
    return pops;
}

icai_pops icai_find_pops(icai_call *call, const icai_cluster *fitted, icai_column_stats *all,
                         double reach)
{
    suspects found = outputs_that_own_a_column(call, fitted, all);
    bool combinable = !all->rows.fence || all->rows.fence->center.cols == all->variables;
    icai_pops pops = found.count > 0 && combinable
                         ? fence_off_peaks(call, fitted, found, all, reach)
                         : (icai_pops){};
    if (!pops.rest)
        return pops;
    icai_mat marks = icai_zeros(call, 1, all->variables);
    for (int64_t i = 0; i < found.count; i++)
        ICAI_AT(marks, 0, found.columns[i]) =
            peaks_in(call, fitted, found.outputs[i], found.columns[i], pops.rest, ONLY);
    pops.rows.columns = marks;
    icai_mat stretches = icai_stretches_outside(call, &all->rows, pops.rows.fence, pops.rows.most);
    pops.scattered =
        (double)stretches.rows > FEW_STRETCHES + STRETCHES_EACH_ROW * (double)all->used;
    return icai_sum(marks) > 0 ? pops : (icai_pops){};
}
