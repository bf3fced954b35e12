#include "stages/rotation/delays.h"

#include "pass/lagged.h"

#include <math.h>

/* The correlation of a sound with its echo is as wide as its own autocorrelation, so longer lags
 * are tried half an octave apart, up to 2 m of path at 44.1 kHz. Only white sources need every lag,
 * and get them up to the second number over the outputs. */
constexpr int64_t LONGEST_LAG = 256;
constexpr int64_t DENSE_LAGS = 128;

/* A room ties every output to another. In EEG a few follow each other, but not all of these. */
constexpr int64_t MOST_OUTPUTS = 8;

/* More columns than this are no array of microphones, and are spared the test. */
constexpr int64_t MOST_COLUMNS = 64;

/* The test sees no more rows than the first. Most data are cleared by the second, on which chance
 * gives correlations of 0.025. On fewer than the third, the lags are too long. */
constexpr int64_t MOST_ROWS = 32768;
constexpr int64_t PILOT_ROWS = 4 * ICAI_TILE;
constexpr int64_t FEWEST_ROWS = 4096;

/* With fewer rows than this for each output, the pilot would add over a tenth to an easy fit. Sound
 * is never white, so there an output must first show the second number at a lag of 1 or 2. Chance
 * gives 0.05. */
constexpr int64_t WHITE_ROWS_EACH = 2048;
constexpr double COLOURED = 0.15;

/* Of 60 mixtures of speech or music in simulated rooms, 58 pass both. Without delays they stay
 * under 0.11 and 3.5, and EEG under 0.14 and 4. */
constexpr double LEAST_CORRELATION = 0.08;
constexpr double STANDARD_ERRORS = 5;

/* The kurtosis, over the rows, of an output that has a seventh of its variance in one row. Two such
 * outputs are tied whenever their peaks happen to fall a lag apart. */
constexpr double ONE_PEAK = 0.02;

typedef struct correlogram {
    icai_mat covariances; /* a row for each lag */
    int64_t outputs;
    const int64_t *lags; /* from 0 */
} correlogram;

static double correlation(const correlogram *seen, int64_t k, int64_t i, int64_t j)
{
    int64_t n = seen->outputs;
    double spread =
        sqrt(ICAI_AT(seen->covariances, 0, i * n + i) * ICAI_AT(seen->covariances, 0, j * n + j));
    return spread > 0 ? ICAI_AT(seen->covariances, k, i * n + j) / spread : 0;
}

/* Bartlett's factor on the variance of a correlation between independent outputs: the sum over all
 * lags of the products of their autocorrelations, by the trapezoid rule. */
static double bartlett(const correlogram *seen, int64_t i, int64_t j)
{
    double sum = 1;
    for (int64_t k = 1; k < seen->covariances.rows; k++)
        sum +=
            (double)(seen->lags[icai_min(k + 1, seen->covariances.rows - 1)] - seen->lags[k - 1]) *
            correlation(seen, k, i, i) * correlation(seen, k, j, j);
    return fmax(1, sum);
}

static bool are_tied(const correlogram *seen, int64_t i, int64_t j, double errors_by_root_rows)
{
    double largest = 0;
    for (int64_t k = 1; k < seen->covariances.rows; k++)
        largest =
            fmax(largest, fmax(fabs(correlation(seen, k, i, j)), fabs(correlation(seen, k, j, i))));
    /* So few lags can miss much of the sum, so it is taken halfway, in logarithm, to its bound. */
    double factor = sqrt(bartlett(seen, i, j) * sqrt(bartlett(seen, i, i) * bartlett(seen, j, j)));
    return largest > fmax(LEAST_CORRELATION, errors_by_root_rows * sqrt(factor));
}

static bool are_all_tied(icai_call *call, const icai_signal *outputs, int64_t most_rows,
                         double errors)
{
    int64_t count = icai_min(outputs->whitener.rows, MOST_OUTPUTS);
    icai_mat w = icai_row_range(icai_identity(call, outputs->whitener.rows), 0, count);
    int64_t *lags = ICAI_NEW(call, int64_t, LONGEST_LAG), tried = 0;
    for (int64_t lag = 0; lag <= LONGEST_LAG; lag += lag < DENSE_LAGS / count ? 1 : lag * 2 / 5)
        lags[tried++] = lag;
    icai_lag_spec spec = {lags, tried, .most_rows = most_rows, .precision = ICA_FLOAT32};
    correlogram seen = {icai_lagged_covariances(call, outputs, w, spec), count, lags};
    double rows =
        outputs->effective * fmin(1, (double)most_rows / (double)outputs->part.rows->total);
    for (int64_t i = 0; i < count; i++) {
        bool tied = false;
        for (int64_t j = 0; j < count; j++)
            tied |= j != i && are_tied(&seen, i, j, errors / sqrt(rows));
        if (!tied)
            return false;
    }
    return true;
}

static bool may_be_sound(icai_call *call, const icai_signal *outputs)
{
    if (outputs->effective >=
        (double)(WHITE_ROWS_EACH * icai_min(outputs->whitener.rows, MOST_OUTPUTS)))
        return true;
    icai_mat w = icai_row_range(icai_identity(call, outputs->whitener.rows), 0, 1);
    icai_mat seen = icai_lagged_covariances(
        call, outputs, w, (icai_lag_spec){(int64_t[]){0, 1, 2}, 3, true, ICAI_TILE, ICA_FLOAT32});
    return icai_largest_magnitude(icai_row_range(seen, 1, 2)) >= COLOURED * *seen.values;
}

static bool rests_on_peaks(const icai_signal *outputs, icai_mat kurtosis)
{
    int64_t peaked = 0;
    for (int64_t i = 0; i < icai_min(kurtosis.cols, MOST_OUTPUTS); i++)
        peaked += ICAI_AT(kurtosis, 0, i) > ONE_PEAK * outputs->effective;
    return peaked >= 2;
}

bool icai_has_delays(icai_call *call, const icai_signal *outputs, icai_mat kurtosis)
{
    return outputs->whitener.rows > 1 && outputs->whitener.cols <= MOST_COLUMNS &&
           !outputs->part.rule && outputs->effective >= FEWEST_ROWS &&
           !rests_on_peaks(outputs, kurtosis) && may_be_sound(call, outputs) &&
           are_all_tied(call, outputs, PILOT_ROWS, 0) &&
           are_all_tied(call, outputs, MOST_ROWS, STANDARD_ERRORS);
}
