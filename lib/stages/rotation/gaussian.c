#include "stages/rotation/gaussian.h"

#include "stages/rotation/autocorrelation.h"
#include "stages/rotation/skew.h"

#include <math.h>

/* Of 520 fits to 2 to 32 Gaussian columns, none went past 0.8 + 1.8 sqrt(k) standard errors.
 * Without the 0.8, 3% did; with 1.2 for 1.8, 28%. */
constexpr double SEARCH_OFFSET = 0.8;
constexpr double SEARCH_GAIN = 1.8;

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
    bool explained = false;
    for (int64_t k = errors.cols; k > 0; k--) {
        int64_t n = strongest_first[errors.cols - k];
        explained |= errors.values[n] < SEARCH_OFFSET + SEARCH_GAIN * sqrt((double)(k + unseen));
        marks.values[n] = explained;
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
