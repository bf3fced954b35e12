#include "stages/rotation/gaussian.h"

#include "stages/rotation/autocorrelation.h"
#include "stages/rotation/skew.h"

#include <math.h>

/* Of 520 fits to 2 to 32 Gaussian columns, none went past 0.8 + 1.8 sqrt(k) standard errors. Slow
 * sources that are wrongly split go further: this bound halves those that the campaign missed. */
constexpr double SEARCH_OFFSET = 1.2;
constexpr double SEARCH_GAIN = 2.2;

/* A search cannot take all k that far at once. Their root mean square was 1.05 to 1.2 sqrt(k) on
 * average for 8 and 16 Gaussian columns. The bound for fewer was tuned on the campaign. */
constexpr double JOINT_OFFSET = 2;
constexpr double JOINT_GAIN = 0.9;
constexpr double JOINT_GAIN_OF_MANY = 1.4;

/* Unseen directions count as exactly Gaussian, since the outputs are the strongest of the search.
 */
static bool is_within_search(icai_mat errors, int64_t unseen)
{
    double root = sqrt((double)(errors.cols + unseen));
    return icai_largest_magnitude(errors) < SEARCH_OFFSET + SEARCH_GAIN * root &&
           icai_length(errors) / root <
               fmax(JOINT_OFFSET + JOINT_GAIN * root, JOINT_GAIN_OF_MANY * root);
}

/* A search among k Gaussian directions finds some that look less Gaussian than chance. So the
 * Gaussian-like outputs are the largest group of the weakest that such a search would explain.
 * `errors` are the outputs' distances from Gaussian, in standard errors of independent rows. */
static icai_mat explained_by_search(icai_call *call, icai_mat errors, icai_mat inflation,
                                    int64_t unseen)
{
    errors = icai_scale_rows_cols(call, ICAI_NONE, errors,
                                  icai_reciprocals(call, icai_roots(call, inflation)));
    icai_mat marks = icai_zeros(call, 1, errors.cols);
    const int64_t *strongest_first = icai_descending_order(call, errors);
    icai_mat sorted = icai_entries_in_order(call, errors, strongest_first, errors.cols);
    bool explained = false;
    for (int64_t i = 0; i < errors.cols; i++) {
        explained =
            explained || is_within_search(icai_col_range(sorted, i, errors.cols - i), unseen);
        marks.values[strongest_first[i]] = explained;
    }
    return marks;
}

icai_mat icai_gaussian_like(icai_call *call, icai_signal *signal, icai_mat w, icai_mat logcosh,
                            double rows)
{
    int64_t unseen = signal->whitener.rows - w.rows;
    icai_mat errors = icai_zeros(call, 1, w.rows);
    for (int64_t n = 0; n < w.rows; n++)
        errors.values[n] = fabs(ICAI_AT(logcosh, 0, n) - ICAI_GAUSSIAN_LOGCOSH) * sqrt(rows) /
                           ICAI_LOGCOSH_DEVIATION;
    /* The bound is cheap, and mostly shows that the measurement could change nothing. */
    icai_mat inflation = icai_bound_inflation(call, signal, w);
    icai_mat marks = explained_by_search(call, errors, inflation, unseen);
    if (icai_sum(marks) == 0)
        return marks;
    icai_measure_inflation(call, signal, w, marks, inflation);
    marks = explained_by_search(call, errors, inflation, unseen);
    if (icai_sum(marks) == 0)
        return marks;
    icai_mat skewed = icai_skewed_sources(call, signal, w, marks, inflation);
    for (int64_t n = 0; n < w.rows; n++)
        errors.values[n] = skewed.values[n] > 0 ? INFINITY : errors.values[n];
    return explained_by_search(call, errors, inflation, unseen);
}
