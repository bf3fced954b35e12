/* Every method's contrast is even, and scores some skewed sources as it would a Gaussian: log cosh
 * does so for a 0/1 source that is on about a fifth of the time. Mixtures of such sources then beat
 * the sources. The third moments tell, since E[y_i^2 y_j] is 0 for independent outputs. */
#include "stages/rotation/skew.h"

#include "linalg/orthogonal.h"
#include "stages/rotation/autocorrelation.h"

#include <math.h>

/* Outputs with a larger fourth moment are plain to any contrast, and have noisy third moments.
 * Of 54 mixtures of 0/1 sources, 3 misses 12 and this none; 15 adds 60% to an ECG's work. */
constexpr double HEAVY_FOURTH_MOMENT = 5;

/* A squared third moment that is too small to mislead a contrast. Of 54 mixtures of 0/1 sources,
 * 0.3 misses one; this and 0.03 miss none. */
constexpr double SLIGHT_DEPENDENCE = 0.1;

/* A source with less skewness than this cannot hide from a contrast. A 0/1 source has it at a
 * share of 0.31, and log cosh is blind at 0.225. From 0.27 to 2.4 as many mixtures are solved. */
constexpr double LEAST_HIDDEN_SKEWNESS = 0.8;

/* The fourth moment less the squared skewness: 1 for two values, and 3 for a Gaussian. */
constexpr double MOST_FOR_TWO_VALUES = 2;

/* The share of the dependence that a rotation may leave. From 0.08 to 0.75 as many mixtures of
 * 0/1 sources are solved. */
constexpr double DEPENDENCE_LEFT = 0.25;

/* The covariance that the squares of independent outputs may have, beyond chance. From 0 to 0.06
 * it makes no difference; at 0.2, one in 20 fits to dependent sources no longer converges. */
constexpr double STRAY_COVARIANCE = 0.02;

/* Of 54 mixtures of 0/1 sources, 3 steps miss 6, and 10 or more miss none. Past those, the steps go
 * on only while each leaves under this share of the dependence; on EEG none does. */
enum { FEWEST_STEPS = 10, MOST_STEPS = 30 };
constexpr double STALLED = 0.97;

/* With fewer rows for each light output, a rotation fits their noise and nothing can refute it.
 * At 25 rows each, the check solves only one more mixture in six; a bound of 90 loses one in 54. */
enum { LEAST_ROWS_EACH = 30 };

/* The rotation ends after this many steps with next to no dependence. From 1 to 9 steps, and
 * from a third to a thirtieth of the slight one, the same mixtures are solved. */
constexpr int64_t QUIET_STEPS = 3;
constexpr double QUIET_DEPENDENCE = SLIGHT_DEPENDENCE / 10;

/* Standard errors of skewness, beyond the root of the outputs, that no search of noise finds. */
constexpr double SKEW_ERRORS = 5;

/* For y_i = sum u_k s_k, E[y_i^2 y_j] over E[y_i^3] is about the tangent of its angle from a
 * source. This one leaves a correlation of 0.97. */
constexpr double LARGEST_TANGENT = 0.25;

/* An orthonormal unmixing, with its light-tailed outputs first. */
typedef struct light_outputs {
    icai_mat all;
    icai_mat light;
    icai_mat moments;  /* E[y_i^2 y_j] among the light ones */
    double dependence; /* the sum of the squares off that diagonal, beyond what chance gives */
} light_outputs;

static void take_third_moments(icai_call *call, icai_signal *signal, light_outputs *outputs)
{
    int64_t count = outputs->light.rows;
    icai_scores scores =
        icai_score(call, signal, outputs->light, (icai_request){.contrast = ICAI_SKEW});
    outputs->moments = scores.cross;
    outputs->dependence = 0;
    for (int64_t i = 0; i < count; i++) {
        icai_mat own = icai_row(scores.cross, i);
        /* The sum is about fourth / rows times a chi-square of count - 1 degrees, which passes 2
         * (count
         * + 3) at most 3 times in 1000. */
        double chance = 2 * (double)(count + 3) * scores.fourth.values[i] / signal->effective;
        outputs->dependence += fmax(0, icai_dot(own, own) - icai_square(own.values[i]) - chance);
    }
}

static light_outputs light_outputs_of(icai_call *call, icai_signal *signal, icai_solution *solution)
{
    icai_update_output_stats(call, signal, solution);
    int64_t count = 0, components = solution->w.rows;
    for (int64_t i = 0; i < components; i++)
        count += solution->outputs.fourth.values[i] < HEAVY_FOURTH_MOMENT;
    if (count < 2 || signal->effective < (double)(LEAST_ROWS_EACH * count))
        return (light_outputs){};
    const int64_t *order =
        icai_descending_order(call, icai_scaled(call, solution->outputs.fourth, -1));
    icai_mat all = icai_orthonormal(call, icai_rows_in_order(call, solution->w, order, components));
    light_outputs outputs = {.all = all, .light = icai_row_range(all, 0, count)};
    take_third_moments(call, signal, &outputs);
    return outputs;
}

/* Fixed-point steps on the sum of the squared skewnesses. The shift holds the outputs that have
 * none where they are. */
static void maximise_skewness(icai_call *call, icai_signal *signal, light_outputs *outputs)
{
    for (int step = 0, quiet = 0; step < MOST_STEPS && quiet < QUIET_STEPS; step++) {
        icai_mat skews = icai_diagonal(outputs->moments);
        icai_mat update =
            icai_plus(call, icai_scale_rows_cols(call, skews, outputs->moments, ICAI_NONE),
                      SLIGHT_DEPENDENCE / 2, icai_identity(call, skews.cols));
        icai_assign(outputs->light,
                    icai_orthonormal(call, icai_product(call, update, outputs->light)));
        double before = outputs->dependence;
        take_third_moments(call, signal, outputs);
        if (step + 1 >= FEWEST_STEPS && outputs->dependence > SLIGHT_DEPENDENCE &&
            outputs->dependence > STALLED * before)
            return;
        quiet = outputs->dependence < QUIET_DEPENDENCE ? quiet + 1 : 0;
    }
}

/* The allowance for autocorrelation is so wide that any turn of EEG would pass. So it is made only
 * if the turn has shown a source that could hide, and is nearly two-valued: by Pearson's inequality
 * its fourth moment is then just 1 more than its squared skewness. */
static bool shows_two_values(icai_mat skews, const double *fourth)
{
    for (int64_t i = 0; i < skews.cols; i++) {
        double skew = ICAI_AT(skews, 0, i);
        if (fabs(skew) > LEAST_HIDDEN_SKEWNESS && fourth[i] - skew * skew < MOST_FOR_TWO_VALUES)
            return true;
    }
    return false;
}

/* A turn can lower the third moments of any data. It has found sources only if the fourth moments,
 * which it never saw, are those of independent outputs too. */
static bool are_independent(icai_call *call, icai_signal *signal, const light_outputs *outputs)
{
    icai_mat w = outputs->light;
    icai_scores scores =
        icai_score(call, signal, w, (icai_request){ICAI_KURTOSIS, .curvature = true});
    const double *fourth = scores.fourth.values;
    icai_mat inflation = shows_two_values(icai_diagonal(outputs->moments), fourth)
                             ? icai_bound_inflation(call, signal, w)
                             : icai_filled(call, 1, w.rows, 1);
    double found = 0, chance = 0, pairs = (double)(w.rows * (w.rows - 1)) / 2;
    for (int64_t i = 0; i < w.rows; i++)
        for (int64_t j = 0; j < i; j++) {
            found += icai_square(ICAI_AT(scores.curvature, i, j) / 3 - 1);
            chance += (fourth[i] - 1) * (fourth[j] - 1) / signal->effective *
                      icai_pair_inflation(inflation, i, j);
        }
    /* For independent outputs found / chance is a chi-square over its degrees, 1 +- sqrt(2 /
     * pairs). Sets of 2 to 16 independent 0/1 sources exceed this bound at most 4 times in 1000. */
    return found <
           chance * (1.5 + 8 / sqrt(pairs)) + (double)w.rows * STRAY_COVARIANCE * STRAY_COVARIANCE;
}

static void solve_from(icai_call *call, const icai_method *method, icai_signal *signal,
                       icai_goal goal, icai_mat start, icai_solution *solution)
{
    icai_assign(solution->w, start);

    icai_run_method(call, method, signal, goal, 0, solution);
}

bool icai_correct_by_skew(icai_call *call, const icai_method *method, icai_signal *signal,
                          icai_goal goal, icai_solution *solution)
{
    light_outputs outputs = light_outputs_of(call, signal, solution);
    /* A skewed source that is right on these rows may yet slip away on more. */
    if (outputs.dependence < SLIGHT_DEPENDENCE)
        return icai_largest_magnitude(icai_diagonal(outputs.moments)) > LEAST_HIDDEN_SKEWNESS;
    double target = DEPENDENCE_LEFT * outputs.dependence;
    maximise_skewness(call, signal, &outputs);
    if (outputs.dependence >= target || !are_independent(call, signal, &outputs))
        return false;

    /* The sources are a stationary point too, so the method usually settles beside them. If it
     * leaves them again, they are kept and only evaluated: the third moments have settled them. */
    solve_from(call, method, signal, goal, outputs.all, solution);
    if (light_outputs_of(call, signal, solution).dependence >=
        outputs.dependence + SLIGHT_DEPENDENCE) {
        goal.limit = solution->iterations;
        solve_from(call, method, signal, goal, outputs.all, solution);
        solution->converged = goal.tolerance > 0;
    }
    return true;
}

icai_mat icai_skewed_sources(icai_call *call, icai_signal *signal, icai_mat w, icai_mat marks,
                             icai_mat inflation)
{
    icai_mat moments = icai_score(call, signal, w, (icai_request){.contrast = ICAI_SKEW}).cross;
    icai_mat sources = icai_zeros(call, 1, w.rows);
    for (int64_t i = 0; i < w.rows; i++) {
        double skew = ICAI_AT(moments, i, i), off = 0;
        for (int64_t j = 0; j < w.rows; j++) {
            off += j == i ? 0 : icai_square(ICAI_AT(moments, i, j));
        }
        double error = sqrt(6 * inflation.values[i] / signal->effective);
        sources.values[i] = marks.values[i] > 0 &&
                            fabs(skew) > (SKEW_ERRORS + sqrt((double)w.rows)) * error &&
                            off < icai_square(LARGEST_TANGENT * skew);
    }
    return sources;
}
