#include "stages/rotation/gaussian.h"

#include "linalg/orthogonal.h"
#include "pass/quantile.h"
#include "stages/rotation/autocorrelation.h"
#include "stages/rotation/innovations.h"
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

/* For two outputs that are z and z' standard errors from Gaussian, the angle between them has a
 * variance of about the first over (z + z')^2: that is Fast ICA's asymptotic variance, to first
 * order in the kurtosis. Whitening adds the second over the rows. */
constexpr double TURN_VARIANCE = 0.54;
constexpr double WHITENING_VARIANCE = 0.25;

/* A squared angle of 7 degrees. About one wrong fit in 40 of the campaign's clean data has no
 * output whose variance reaches it. Once one does, all above half of it are checked. */
constexpr double DOUBTFUL = 0.014;

/* The squared sine of an error that leaves a correlation of 0.93. At 0.12 the campaign has 29 more
 * false flags in 8,000 fits, and one silent error fewer; at 0.16, 13 fewer and two more. */
constexpr double TOO_FAR = 0.14;

/* Times the second estimate's variance. If it is the better estimate from the same rows, its error
 * adds to the distance between the two (Hausman). Otherwise it may explain that distance. */
constexpr double IF_BETTER = 2;
constexpr double IF_OTHER_ROWS = -4;
constexpr double IF_WORSE = -8;

/* Regular waves have next to no innovations, and the second estimate may mix them freely. So it
 * cannot refute a slow output that is this many standard errors from Gaussian, or the second number
 * and more than its innovations are. */
constexpr double PLAIN = 12;
constexpr double PLAINER = 5;

/* Bounds the second estimate's time, and leaves it 70 rows for each output. */
constexpr int64_t MOST_OUTPUTS = 64;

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
 * `errors` are the outputs' distances from Gaussian, in standard errors. */
static icai_mat explained_by_search(icai_call *call, icai_mat errors, int64_t unseen)
{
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

/* How far each output is from Gaussian. */
typedef struct evidence {
    icai_mat errors;    /* in standard errors of independent rows */
    icai_mat bounds;    /* on the inflation of their variances: see autocorrelation.h */
    icai_mat inflation; /* the same, but measured where that could matter */
    int64_t unseen;
} evidence;

static icai_mat significance(icai_call *call, const evidence *seen)
{
    return icai_scale_rows_cols(call, ICAI_NONE, seen->errors,
                                icai_reciprocals(call, icai_roots(call, seen->inflation)));
}

static evidence evidence_of(icai_call *call, icai_signal *signal, icai_mat w, icai_mat logcosh,
                            double rows)
{
    icai_mat bounds = icai_bound_inflation(call, signal, w);
    evidence seen = {icai_zeros(call, 1, w.rows), bounds, icai_copy(call, bounds),
                     signal->whitener.rows - w.rows};
    for (int64_t n = 0; n < w.rows; n++)
        seen.errors.values[n] = fabs(ICAI_AT(logcosh, 0, n) - ICAI_GAUSSIAN_LOGCOSH) * sqrt(rows) /
                                ICAI_LOGCOSH_DEVIATION;
    return seen;
}

/* Each step is dearer than the one before, and is taken only if it could change the answer. */
static icai_mat like_noise(icai_call *call, icai_signal *signal, icai_mat w, evidence *seen)
{
    icai_mat marks = explained_by_search(call, significance(call, seen), seen->unseen);
    if (icai_sum(marks) == 0)
        return marks;
    icai_measure_inflation(call, signal, w, marks, seen->inflation);
    marks = explained_by_search(call, significance(call, seen), seen->unseen);
    if (icai_sum(marks) == 0)
        return marks;
    icai_mat skewed = icai_skewed_sources(call, signal, w, marks, seen->inflation);
    for (int64_t n = 0; n < w.rows; n++)
        seen->errors.values[n] = skewed.values[n] > 0 ? INFINITY : seen->errors.values[n];
    return explained_by_search(call, significance(call, seen), seen->unseen);
}

icai_mat icai_gaussian_like(icai_call *call, icai_signal *signal, icai_mat w, icai_mat logcosh,
                            double rows)
{
    evidence seen = evidence_of(call, signal, w, logcosh, rows);
    return like_noise(call, signal, w, &seen);
}

/* Of each output's angle from its source, if the sources are independent. */
static icai_mat error_variances(icai_call *call, const evidence *seen, double rows)
{
    icai_mat variances = icai_zeros(call, 1, seen->errors.cols);
    const double *z = seen->errors.values;
    for (int64_t i = 0; i < variances.cols; i++)
        for (int64_t j = 0; j < variances.cols; j++)
            if (j != i)
                variances.values[i] +=
                    icai_pair_inflation(seen->bounds, i, j) *
                    (TURN_VARIANCE / icai_square(z[i] + z[j]) + WHITENING_VARIANCE / rows);
    return variances;
}

/* Marks an output, and the other that has most of the source which it should be. */
static void mark_with_partner(icai_call *call, icai_mat correlations, int64_t output,
                              int64_t source, icai_mat marks)
{
    icai_mat others = icai_copy(call, icai_col(correlations, source));
    others.values[output] = 0;
    marks.values[output] = marks.values[icai_largest_at(others)] = 1;
}

/* Innovations can show that an output is no noise, and that it is not the source either. */
static icai_mat judge_by(icai_call *call, const icai_second_estimate *second, const evidence *seen,
                         icai_mat variances, double rows)
{
    icai_mat errors = significance(call, seen), astray = icai_zeros(call, 1, errors.cols);
    double shared = fmin(1, second->rows / rows);
    for (int64_t n = 0; n < errors.cols; n++) {
        int64_t match = icai_largest_at(icai_row(second->correlations, n));
        bool worse = seen->bounds.values[n] > 1 && second->errors.values[match] < errors.values[n];
        double factor = worse ? IF_WORSE : shared * IF_BETTER + (1 - shared) * IF_OTHER_ROWS;
        bool plain = seen->bounds.values[n] > 1 && errors.values[n] > (worse ? PLAINER : PLAIN);
        double distance = 1 - icai_square(ICAI_AT(second->correlations, n, match));
        if (!plain && variances.values[n] > DOUBTFUL / 2 &&
            distance + factor * second->variances.values[match] > TOO_FAR)
            mark_with_partner(call, second->correlations, n, match, astray);
        errors.values[n] = fmax(errors.values[n], second->errors.values[match]);
    }
    icai_mat marks = explained_by_search(call, errors, 0);
    for (int64_t n = 0; n < marks.cols; n++)
        marks.values[n] = fmax(marks.values[n], astray.values[n]);
    return marks;
}

icai_mat icai_undetermined(icai_call *call, const icai_method *method, icai_signal *signal,
                           const icai_solution *solution, double rows)
{
    icai_mat w = icai_unit_rows(call, solution->w);
    evidence seen = evidence_of(call, signal, w, solution->outputs.logcosh, rows);
    icai_mat variances = error_variances(call, &seen, rows);
    icai_mat marks = like_noise(call, signal, w, &seen);
    bool doubtful = icai_sum(marks) >= 2 || icai_largest_magnitude(variances) > DOUBTFUL;
    /* A cluster's rows are no recording, and have no past. */
    if (!doubtful || !solution->converged || method->by_spectra || signal->part.rule ||
        w.rows > MOST_OUTPUTS)
        return marks;
    icai_second_estimate second = icai_estimate_from_innovations(call, signal, w);
    return second.correlations.values ? judge_by(call, &second, &seen, variances, signal->effective)
                                      : marks;
}
