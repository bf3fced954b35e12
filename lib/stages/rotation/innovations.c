#include "stages/rotation/innovations.h"

#include "core/ranks.h"
#include "linalg/orthogonal.h"
#include "pass/excerpt.h"
#include "stages/rotation/pairs.h"

#include <float.h>
#include <math.h>

/* Of each output's autoregression: enough for a slow drift or one band. */
enum { ORDER = 4, TAPS = ORDER + 1 };

/* A score is a sum of these functions of the innovation e. The last two serve for its tails and its
 * skewness. A gain of 1.6 on e doubles the campaign's silent errors. */
enum { CONSTANT, LINEAR, TANH, SECH_SQUARED, FUNCTIONS };

/* Of the variance. It keeps a sine wave's innovations, or two values' functions, solvable. */
constexpr double RIDGE = 1e-6;

/* With fewer rows, in all or for each output, the filters and scores would fit noise. */
enum { FEWEST_ROWS = 200, LEAST_ROWS_EACH = 20 };

/* The pairs' mean squared asymmetry, in standard errors, is about 1 +- sqrt(2 / pairs). It may be
 * the first, and the second over the root of the pairs. EEG, ECG and daily rentals go further. */
constexpr double USUAL_ASYMMETRY = 1.15;
constexpr double CHANCE_ASYMMETRY = 4;

/* Keeps a pair of Gaussian outputs from taking a huge step, in radians. */
constexpr double LEAST_CURVATURE = 0.02;
constexpr double LARGEST_ANGLE = 0.4;

/* The steps end when none turns an output by the first, or lowers its cost by about the second:
 * beside a narrow band's innovations, even a leak of 0.01 is large. 30 steps change no count in the
 * campaign by more than 2 in 4,000 fits. */
constexpr double SLIGHT_ANGLE = 0.02;
constexpr double SLIGHT_GAIN = 0.01;
enum { MOST_STEPS = 16 };

/* For Gaussian innovations, rows times the excess information is a chi-square of 2 degrees times
 * about this: f' - e f has n + 1 times the variance of f, if f is Hermite's polynomial of degree n.
 */
constexpr double STEIN_FACTOR = 5;

typedef struct estimating {
    const icai_kernels *kernels;
    icai_excerpt given;     /* the first estimate's outputs; a row counts if its past does too */
    icai_excerpt y, scores; /* the second's, and the derivatives of their costs */
    icai_excerpt lagged, functions; /* of one output */
    double rows;
    icai_mat filters;     /* a row for each output, which gives innovations of variance 1 */
    icai_mat covariances; /* a row for each output: those of its lags */
    icai_mat information; /* Fisher's, of each innovation: 1 if it is Gaussian */
    icai_lookahead nothing;
} estimating;

static icai_excerpt room_like(icai_call *call, icai_excerpt other, int64_t outputs)
{
    int64_t size = other.stretches * (outputs + 1) * ICAI_TILE;
    return (icai_excerpt){other.stretches, outputs, icai_raw_scratch(call, size, sizeof(double))};
}

/* The mean products of the columns of two excerpts. */
static icai_mat mean_products(icai_call *call, estimating *job, const icai_excerpt *a,
                              const icai_excerpt *b)
{
    icai_mat sums = icai_zeros(call, a->outputs, b->outputs);
    for (int64_t s = 0; s < a->stretches; s++)
        job->kernels->cross(icai_in_stretch(a, s, 0), a->outputs, icai_in_stretch(b, s, 0),
                            b->outputs, ICAI_TILE, sums.values, &job->nothing);
    icai_scale(sums, 1 / job->rows);
    icai_agree(call, sums.values, sums.rows * sums.cols);
    return sums;
}

static double count_rows_with_a_past(const icai_excerpt *excerpt)
{
    double rows = 0;
    for (int64_t s = 0; s < excerpt->stretches; s++) {
        double *counted = icai_counted_in(excerpt, s);
        for (int64_t j = 0, run = 0; j < ICAI_TILE; j++) {
            run = counted[j] > 0 ? run + 1 : 0;
            rows += counted[j] = run > ORDER;
        }
    }
    return rows;
}

/* Any mixture of independent sources has E[y_i(t) y_j(t - 1)] = E[y_j(t) y_i(t - 1)]. Blocks of
 * rows show how much chance lets those differ. */
static bool is_reversible(icai_call *call, estimating *job)
{
    int64_t n = job->given.outputs;
    icai_mat sums = icai_zeros(call, n, n), squares = icai_zeros(call, n, n),
             block = icai_zeros(call, n, n);
    double *earlier = job->y.values;
    for (int64_t s = 0; s < job->given.stretches; s++) {
        const double *now = icai_in_stretch(&job->given, s, 0);
        memcpy(earlier + 1, now, (size_t)(n * ICAI_TILE - 1) * sizeof *now);
        for (int64_t i = 0; i < n; i++)
            *ICAI_COLUMN(earlier, i) = 0;
        for (int64_t first = 0; first < ICAI_TILE; first += ICAI_STRIP) {
            icai_fill(block, 0);
            job->kernels->cross(now + first, n, earlier + first, n, ICAI_STRIP, block.values,
                                &job->nothing);
            for (int64_t i = 0; i < n; i++)
                for (int64_t j = 0; j < i; j++) {
                    double difference = ICAI_AT(block, i, j) - ICAI_AT(block, j, i);
                    ICAI_AT(sums, i, j) += difference;
                    ICAI_AT(squares, i, j) += difference * difference;
                }
        }
    }
    double pairs = (double)(n * (n - 1)) / 2, mean = 0;
    for (int64_t i = 0; i < n * n; i++)
        mean += squares.values[i] > 0 ? icai_square(sums.values[i]) / squares.values[i] / pairs : 0;
    icai_agree(call, &mean, 1);
    return mean < USUAL_ASYMMETRY + CHANCE_ASYMMETRY / sqrt(pairs);
}

static icai_mat solve_with_ridge(icai_call *call, icai_mat products, icai_mat right)
{
    icai_mat positive =
        icai_plus(call, products, RIDGE * icai_largest_magnitude(products) + DBL_MIN,
                  icai_identity(call, products.rows));
    return icai_copy(call, icai_transposed(icai_solve(call, positive, icai_transposed(right))));
}

/* Least squares, on the rows that count. */
static void fit_filter(icai_call *call, estimating *job, int64_t output)
{
    for (int64_t s = 0; s < job->y.stretches; s++) {
        const double *y = icai_in_stretch(&job->y, s, output),
                     *counted = icai_counted_in(&job->given, s);
        for (int64_t lag = 0; lag < TAPS; lag++) {
            double *restrict shifted = icai_in_stretch(&job->lagged, s, lag);
            memset(shifted, 0, ORDER * sizeof *shifted);
            for (int64_t j = ORDER; j < ICAI_TILE; j++)
                shifted[j] = counted[j] * y[j - lag];
        }
    }
    icai_mat products = mean_products(call, job, &job->lagged, &job->lagged);
    icai_mat filter = solve_with_ridge(call, products, icai_row(icai_identity(call, TAPS), 0));
    icai_scale(filter, 1 / sqrt(filter.values[0]));
    icai_assign(icai_row(job->filters, output), filter);
    icai_assign(icai_row(job->covariances, output), icai_mat_over(products.values, 1, TAPS * TAPS));
}

/* The sum of the functions f that is nearest to the true score psi. No density is needed for that,
 * since E[psi f] = E[f']. */
static icai_mat fit_score(icai_call *call, estimating *job, int64_t output)
{
    icai_mat filter = icai_row(job->filters, output);
    for (int64_t s = 0; s < job->y.stretches; s++) {
        double *f = icai_in_stretch(&job->functions, s, 0), *spare = ICAI_COLUMN(f, FUNCTIONS);
        const double *counted = icai_counted_in(&job->given, s);
        job->kernels->combine(filter.values, 1, TAPS, icai_in_stretch(&job->lagged, s, 0),
                              ICAI_TILE, spare, &job->nothing);
        memcpy(ICAI_COLUMN(f, CONSTANT), counted, ICAI_TILE * sizeof *f);
        memcpy(ICAI_COLUMN(f, LINEAR), spare, ICAI_TILE * sizeof *f);
        job->kernels->contrast(ICAI_LOGCOSH, spare, 1, counted, ICAI_TILE, ICAI_COLUMN(f, TANH),
                               ICAI_COLUMN(f, SECH_SQUARED), &(icai_contrast_sums){},
                               &job->nothing);
    }
    icai_mat products = mean_products(call, job, &job->functions, &job->functions);
    double slopes[FUNCTIONS] = {[LINEAR] = 1,
                                [TANH] = ICAI_AT(products, CONSTANT, SECH_SQUARED),
                                [SECH_SQUARED] = -2 * ICAI_AT(products, TANH, SECH_SQUARED)};
    icai_mat means = icai_mat_over(slopes, 1, FUNCTIONS);
    icai_mat score = solve_with_ridge(call, products, means);
    job->information.values[output] = icai_dot(score, means) * ICAI_AT(products, LINEAR, LINEAR);
    return score;
}

/* The derivative of an output's cost by each of its values: the score, filtered backwards. */
static void fill_scores(icai_call *call, estimating *job, int64_t output)
{
    icai_mark mark = icai_here(call);
    fit_filter(call, job, output);
    icai_mat score = fit_score(call, job, output);
    for (int64_t s = 0; s < job->y.stretches; s++) {
        double *psi = job->lagged.values;
        job->kernels->combine(score.values, 1, FUNCTIONS, icai_in_stretch(&job->functions, s, 0),
                              ICAI_TILE, psi, &job->nothing);
        for (int64_t lag = 1; lag < TAPS; lag++) {
            memcpy(ICAI_COLUMN(psi, lag), psi + lag, (size_t)(ICAI_TILE - lag) * sizeof *psi);
            memset(ICAI_COLUMN(psi, lag + 1) - lag, 0, (size_t)lag * sizeof *psi);
        }
        job->kernels->combine(&ICAI_AT(job->filters, output, 0), 1, TAPS, psi, ICAI_TILE,
                              icai_in_stretch(&job->scores, s, output), &job->nothing);
    }
    icai_rewind(call, mark);
}

/* As in pairs.h: h_ij is output i's information, times the variance that its filter leaves of j. */
static icai_mat hessian_of(icai_call *call, const estimating *job)
{
    icai_mat outer = icai_zeros(call, job->filters.rows, TAPS * TAPS);
    for (int64_t i = 0; i < outer.rows; i++)
        for (int64_t k = 0; k < outer.cols; k++)
            ICAI_AT(outer, i, k) = job->information.values[i] * ICAI_AT(job->filters, i, k / TAPS) *
                                   ICAI_AT(job->filters, i, k % TAPS);
    icai_mat h = icai_product_t(call, outer, job->covariances);
    icai_make_pairs_positive(h, LEAST_CURVATURE);
    return h;
}

static icai_mat variances_of(icai_call *call, icai_mat h, double rows)
{
    icai_mat variances = icai_zeros(call, 1, h.rows);
    for (int64_t i = 0; i < h.rows; i++)
        for (int64_t j = 0; j < h.rows; j++)
            if (j != i)
                variances.values[i] +=
                    ICAI_AT(h, j, i) / (ICAI_AT(h, i, j) * ICAI_AT(h, j, i) - 1) / rows;
    return variances;
}

/* Each row of the unmixing gives a variance of 1, under this covariance of what it unmixes. */
static icai_mat normalised(icai_call *call, icai_mat unmixing, icai_mat covariance)
{
    icai_mat variances = icai_product_t(call, icai_product(call, unmixing, covariance), unmixing);
    icai_mat deviations = icai_roots(call, icai_diagonal(variances));
    return icai_scale_rows_cols(call, icai_reciprocals(call, deviations), unmixing, ICAI_NONE);
}

/* Newton's step for the likelihood. Returns whether another is worth taking. */
static bool improve(icai_call *call, estimating *job, icai_mat unmixing, icai_mat variances)
{
    int64_t n = unmixing.rows;
    for (int64_t s = 0; s < job->y.stretches; s++)
        job->kernels->combine(unmixing.values, n, n, icai_in_stretch(&job->given, s, 0), ICAI_TILE,
                              icai_in_stretch(&job->y, s, 0), &job->nothing);
    for (int64_t i = 0; i < n; i++)
        fill_scores(call, job, i);
    icai_mat gradient = mean_products(call, job, &job->scores, &job->y), h = hessian_of(call, job);
    icai_fill(icai_diagonal(gradient), 0);
    icai_mat step = icai_divide_by_pairs(call, h, gradient);
    bool unsettled = false;
    for (int64_t i = 0; i < n; i++) {
        icai_mat own = icai_row(step, i);
        double angle = icai_length(own);
        icai_scale(own, LARGEST_ANGLE / fmax(LARGEST_ANGLE, angle));
        unsettled |=
            angle > SLIGHT_ANGLE || fabs(icai_dot(own, icai_row(gradient, i))) > SLIGHT_GAIN;
    }
    icai_add(unmixing, -1, icai_product(call, step, unmixing));
    icai_assign(variances, variances_of(call, h, job->rows));
    return unsettled;
}

icai_second_estimate icai_estimate_from_innovations(icai_call *call, const icai_signal *signal,
                                                    icai_mat w)
{
    int64_t n = w.rows;
    icai_excerpt given = icai_excerpt_of(call, signal, w);
    estimating job = {icai_kernels_for(call->ctx, ICA_FLOAT64),
                      given,
                      room_like(call, given, n),
                      room_like(call, given, n),
                      room_like(call, given, TAPS),
                      room_like(call, given, FUNCTIONS),
                      count_rows_with_a_past(&given),
                      icai_zeros(call, n, TAPS),
                      icai_zeros(call, n, TAPS * TAPS),
                      .information = icai_zeros(call, 1, n)};
    if (job.rows < (double)icai_max(FEWEST_ROWS, LEAST_ROWS_EACH * n) || !is_reversible(call, &job))
        return (icai_second_estimate){};
    icai_mat covariance = mean_products(call, &job, &given, &given);
    icai_mat first = normalised(call, icai_identity(call, n), covariance);
    icai_mat unmixing = icai_copy(call, first), variances = icai_zeros(call, 1, n);
    for (int step = 0, unsettled = true; step < MOST_STEPS && unsettled; step++) {
        icai_mark mark = icai_here(call);
        unsettled = improve(call, &job, unmixing, variances);
        icai_assign(unmixing, normalised(call, unmixing, covariance));
        icai_rewind(call, mark);
    }
    icai_mat gains = icai_plus(call, job.information, -1, icai_filled(call, 1, n, 1));
    return (icai_second_estimate){
        icai_product_t(call, icai_product(call, first, covariance), unmixing), variances,
        icai_roots(call, icai_scaled(call, gains, job.rows / STEIN_FACTOR)), job.rows};
}
