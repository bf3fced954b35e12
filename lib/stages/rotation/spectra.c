#include "stages/rotation/spectra.h"

#include <math.h>

/* Once this little of the variance is left to predict, as for a sinusoid, further partial
 * autocorrelations would only show the rounding and the ends of the recording. */
constexpr double LEAST_INNOVATION = 1e-4;

/* Standard errors by which a search can part two equal spectra, beyond the root of the lags.
 * At 4.7, sources that are found with a correlation of 0.99 can be marked too. */
constexpr double SEARCH_GAIN = 2.5;

icai_lag_spec icai_chosen_lags(icai_call *call)
{
    int64_t count = call->options->lags.integer, *lags = ICAI_NEW(call, int64_t, count);
    for (int64_t k = 0; k < count; k++)
        lags[k] = k + 1;
    return (icai_lag_spec){lags, count, .precision = ICA_FLOAT64};
}

icai_mat icai_autocorrelations(icai_call *call, const icai_signal *signal, icai_mat w)
{
    icai_lag_spec spec = icai_chosen_lags(call);
    spec.diagonal = true;
    return icai_lagged_covariances(call, signal, w, spec);
}

/* The arcsines of the partial autocorrelations, by Durbin's recursion. Unlike autocorrelations,
 * their estimates are nearly independent, each with a variance of about 1 / rows. */
static void fill_angles(icai_call *call, icai_mat r, icai_mat angles)
{
    icai_mat taps = icai_zeros(call, 1, r.cols), before = icai_zeros(call, 1, r.cols);
    double innovation = 1;
    for (int64_t m = 0; m < r.cols && innovation > LEAST_INNOVATION; m++) {
        double error = ICAI_AT(r, 0, m);
        for (int64_t k = 0; k < m; k++)
            error -= taps.values[k] * ICAI_AT(r, 0, m - 1 - k);
        double partial = fmax(-1, fmin(1, error / innovation));
        icai_assign(before, taps);
        for (int64_t k = 0; k < m; k++)
            taps.values[k] -= partial * before.values[m - 1 - k];
        taps.values[m] = partial;
        innovation *= 1 - partial * partial;
        angles.values[m] = asin(partial);
    }
}

icai_mat icai_same_spectrum(icai_call *call, icai_mat autocorrelations, double rows)
{
    int64_t lags = autocorrelations.rows, count = autocorrelations.cols;
    icai_mat marks = icai_zeros(call, 1, count), angles = icai_zeros(call, count, lags);
    double chance = sqrt((double)lags) + SEARCH_GAIN;
    for (int64_t i = 0; i < count; i++) {
        icai_mark mark = icai_here(call);
        fill_angles(call, icai_col(autocorrelations, i), icai_row(angles, i));
        for (int64_t j = 0; j < i; j++) {
            icai_mat difference = icai_plus(call, icai_row(angles, i), -1, icai_row(angles, j));
            if (icai_dot(difference, difference) * rows / 2 < chance * chance)
                marks.values[i] = marks.values[j] = 1;
        }
        icai_rewind(call, mark);
    }
    return marks;
}
