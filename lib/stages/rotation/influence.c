#include "stages/rotation/influence.h"

#include "stages/rank.h"
#include "stages/rotation/gaussian.h"
#include "stages/rotation/skew.h"

#include <math.h>

/* The relative gain between two outputs is the product of each one's share in the other. Unlike a
 * correlation, it ignores how much of their variance the peaks held. It is 1 for the same source,
 * and this after a turn of 27 degrees. */
constexpr double SAME_OUTPUT = 0.8;

/* Beside heavy tails a gain is noisy, so an output with this correlation has not moved either. */
constexpr double SAME_CORRELATION = 0.93;

/* Relative gains overlook a leak that goes only one way. Without a source's peaks, leaks were under
 * 0.01, and the second number times the outputs over the rows. */
constexpr double SLIGHT_LEAK = 0.02;
constexpr double LEAK_BY_CHANCE = 3;

/* An output that keeps less of its variance was all peaks, but for what leaks in from the others.
 */
constexpr double LEAST_VARIANCE = 1e-9;

/* Enough to see a move of a few degrees. */
constexpr icai_goal ROUGHLY = {.tolerance = 1e-3, .limit = 100};

/* Two sources with this correlation cannot both be within 0.97 of uncorrelated outputs. */
constexpr double ENTANGLED = 0.45;

/* Over sqrt(rows): the allowance for what a fit's error leaks from one output to another. */
constexpr double LEAK = 4;

/* Whether two sources peak in the same distant row, so that on all the rows they are correlated.
 * `unmixing` gives them variance 1 on the other rows. The largest outputs leak into all the rest,
 * and would tie those together, so each is regressed out once it has been tested. */
static bool peak_together(icai_call *call, icai_mat unmixing, const icai_column_stats *all)
{
    icai_mat map = icai_scale_rows_cols(call, ICAI_NONE, unmixing, all->deviations);
    icai_mat covariance =
        icai_product_t(call, icai_covariance_with(call, &all->standardized, map), map);
    const int64_t *order = icai_descending_order(call, icai_diagonal(covariance));
    for (int64_t k = 0; k < map.rows; k++) {
        int64_t i = order[k];
        double one = ICAI_AT(covariance, i, i);
        for (int64_t later = k + 1; one > 0 && later < map.rows; later++) {
            int64_t j = order[later];
            double other = ICAI_AT(covariance, j, j), both = ICAI_AT(covariance, i, j);
            if (fabs(both) >
                fmax(ENTANGLED * sqrt(one * other), LEAK / sqrt(all->effective) * fmax(one, other)))
                return true;
            icai_add(icai_row(covariance, j), -both / one, icai_row(covariance, i));
        }
    }
    return false;
}

/* The largest share of a fitted output's variance that is owed to the ordinary rows of sources
 * other than its own. `in_white` has those outputs on these rows. Any marked sources count as one.
 */
static double largest_leak(icai_call *call, icai_mat in_white, icai_mat correlations,
                           icai_mat marks)
{
    icai_mat deviations = icai_row_lengths(call, in_white);
    double largest = 0;
    for (int64_t i = 0; i < in_white.rows; i++) {
        icai_mat own = icai_col(correlations, i);
        icai_mat marked = icai_scale_rows_cols(call, ICAI_NONE, own, marks);
        double kept = fmax(icai_largest_magnitude(own), marks.values ? icai_length(marked) : 0);
        largest = fmax(largest, icai_square(deviations.values[i]) * (1 - kept * kept));
    }
    return largest;
}

/* The fitted outputs, made white on the near rows. A fault in nearly collinear columns can be a
 * million times what those rows leave to its output, which is still a direction of their own. */
static icai_mat white_outputs(icai_call *call, icai_column_stats *near, icai_mat outputs)
{
    icai_local local = icai_all_rows(near);
    icai_mat whitener = icai_whitened(call, &local, outputs, LEAST_VARIANCE);
    if (whitener.rows == outputs.rows || outputs.rows != outputs.cols ||
        !local.moments->covariance.values)
        return whitener;
    icai_eigen spectrum = icai_spectrum_of(call, near, local.moments->covariance);
    if (spectrum.values.cols < outputs.rows)
        return whitener;
    icai_mat own = icai_principal_whitener(call, spectrum, outputs.rows);
    icai_mat in_own = icai_product_t(call, icai_covariance_with(call, local.moments, outputs), own);
    return icai_product(call, icai_orthonormal(call, in_own), own);
}

icai_influence icai_influence_of_distant_rows(icai_call *call, const icai_method *method,
                                              const icai_cluster *fitted,
                                              const icai_column_stats *all, icai_column_stats *near)
{
    icai_local local = icai_all_rows(near);
    icai_mat earlier = icai_scale_rows_cols(call, ICAI_NONE, fitted->unmixing, near->deviations);
    icai_mat whitener = white_outputs(call, near, earlier);
    if (whitener.rows == 0)
        return ICAI_AMONG_NOISE;
    icai_signal signal =
        icai_signal_of(local.part, local.moments->mean, local.scale, whitener, near->effective);
    icai_prepare_signal(call, &signal, true);
    icai_solution solution = icai_new_solution(call, whitener.rows);
    solution.phase = ICAI_REFINING;
    icai_run_method(call, method, &signal, ROUGHLY, 0, &solution);
    icai_correct_by_skew(call, method, &signal, ROUGHLY, &solution);
    icai_update_output_stats(call, &signal, &solution);
    icai_mat w = icai_unit_rows(call, solution.w);
    icai_mat gaussian =
        icai_gaussian_like(call, &signal, w, solution.outputs.logcosh, near->observations);

    icai_mat later =
        icai_scale_rows_cols(call, ICAI_NONE, icai_product(call, w, whitener), near->scale);
    icai_mat in_later = icai_product(call, later, fitted->mixing);
    icai_mat in_white =
        icai_product_t(call, icai_covariance_with(call, local.moments, earlier), whitener);
    icai_mat in_earlier =
        icai_solve(call, icai_product_t(call, w, w), icai_product_t(call, w, in_white));
    icai_mat correlations = icai_product_t(call, w, icai_unit_rows(call, in_white));
    bool arbitrary = icai_sum(gaussian) >= 2;
    if (icai_sum(gaussian) == 0 && peak_together(call, later, all))
        return ICAI_MOVED;
    int64_t moved = 0;
    for (int64_t n = 0; n < w.rows; n++) {
        icai_mat gains =
            icai_scale_rows_cols(call, ICAI_NONE, icai_row(in_later, n), icai_row(in_earlier, n));
        moved += !(arbitrary && gaussian.values[n] > 0) &&
                 icai_largest_magnitude(gains) < SAME_OUTPUT &&
                 icai_largest_magnitude(icai_row(correlations, n)) < SAME_CORRELATION;
    }
    /* One output alone may only have lost its own peaks. */
    if (moved >= 2)
        return ICAI_MOVED;
    double leak = largest_leak(call, in_white, correlations, arbitrary ? gaussian : ICAI_NONE);
    return moved > 0 || leak > SLIGHT_LEAK + LEAK_BY_CHANCE * (double)w.rows / near->effective
               ? ICAI_LEAKING
           : arbitrary ? ICAI_AMONG_NOISE
                       : ICAI_UNMOVED;
}
