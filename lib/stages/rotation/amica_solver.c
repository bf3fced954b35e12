#include "stages/rotation/amica_solver.h"

#include "core/progress.h"
#include "core/ranks.h"
#include "stages/rotation/amica_curvature.h"

#include <float.h>
#include <math.h>

/* Steps whose joint gain is the residual. Single steps are too uneven. */
enum { WINDOW = 10 };

/* Measuring the information adds about half to a pass. It is done at each of the first steps,
 * while the shapes change fast, and then once in as many. That saves a third of the early passes;
 * measuring it at every step saves no more. */
enum { CURVATURE_LIFE = 8 };

/* Of one line search, each this share of the last: the shortest is a hundredth of the step. */
enum { MOST_TRIALS = 6 };
constexpr double CUT = 0.4;

/* In deviations for a mean, and as a factor for a deviation. The damping and the longest steps have
 * about that much slack. */
constexpr double MOST_DRIFT = 2;

typedef struct solver {
    icai_signal *signal;
    icai_amica_fit *fit;
    icai_curvature curvature;
    icai_history past;
    ica_type precision;   /* in which the fit was last evaluated */
    double gains[WINDOW]; /* of the latest steps, in a ring */
    int64_t steps;
} solver;

icai_amica_fit icai_new_amica_fit(icai_call *call, icai_mixture start)
{
    int64_t models = start.values.rows, n = start.sources;
    return (icai_amica_fit){{n, icai_copy(call, start.values)},
                            {.gradient = icai_zero_mixture(call, models, n),
                             .sizes = icai_zeros(call, 1, models),
                             .means = icai_zeros(call, models, n),
                             .variances = icai_zeros(call, models, n)},
                            .floor = -INFINITY};
}

static bool is_held(const icai_amica_fit *fit, int64_t model)
{
    return fit->held.values && fit->held.values[model] > 0;
}

static icai_likelihood evaluate(icai_call *call, const solver *state, icai_mixture mixture,
                                bool information)
{
    icai_likelihood there = icai_likelihood_of(
        call, state->signal, mixture,
        (icai_likelihood_request){state->fit->floor, .information = information});
    if (state->fit->shapes_only)
        icai_fill(icai_model_in(there.gradient, 0).w, 0);
    for (int64_t h = 0; h < mixture.values.rows; h++)
        if (is_held(state->fit, h))
            icai_fill(icai_row(there.gradient.values, h), 0);
    return there;
}

static void accept(solver *state, const icai_likelihood *there)
{
    icai_likelihood *here = &state->fit->likelihood;
    here->loss = there->loss;
    here->rejected = there->rejected;
    icai_assign(here->gradient.values, there->gradient.values);
    icai_assign(here->sizes, there->sizes);
    icai_assign(here->means, there->means);
    icai_assign(here->variances, there->variances);
    if (there->information.values)
        icai_measure_curvature(&state->curvature, there);
    state->precision = state->signal->precision;
}

static void begin_afresh(icai_call *call, solver *state)
{
    icai_likelihood here = evaluate(call, state, state->fit->mixture, true);
    accept(state, &here);
    state->past.count = 0;
}

static bool is_moving(const icai_amica_fit *fit, int64_t model)
{
    return fit->likelihood.sizes.values[model] > 0 && !is_held(fit, model);
}

/* The bounds and the damping are meant for sources of mean 0 and variance 1. Those of a model drift
 * from that as it wins and loses rows, and are then brought back. */
static bool standardize_if_drifted(icai_call *call, icai_amica_fit *fit)
{
    icai_mat means = fit->likelihood.means, factors = icai_roots(call, fit->likelihood.variances);
    bool drifted = false;
    for (int64_t h = 0; h < means.rows; h++)
        for (int64_t i = 0; is_moving(fit, h) && i < means.cols; i++) {
            double *factor = &ICAI_AT(factors, h, i);
            *factor = icai_standardizing_factor(icai_model_in(fit->mixture, h), i, *factor);
            drifted |=
                fmax(*factor, 1 / *factor) > MOST_DRIFT || fabs(ICAI_AT(means, h, i)) > MOST_DRIFT;
        }
    for (int64_t h = 0; drifted && h < means.rows; h++)
        for (int64_t i = 0; is_moving(fit, h) && i < means.cols; i++)
            icai_restate_source(icai_model_in(fit->mixture, h), i, ICAI_AT(means, h, i),
                                ICAI_AT(factors, h, i));
    if (drifted)
        icai_agree(call, fit->mixture.values.values, means.rows * fit->mixture.values.cols);
    return drifted;
}

/* The step that the bounds have let through. */
static icai_mat step_taken(icai_call *call, icai_mixture from, icai_mixture to, icai_mixture asked)
{
    icai_mixture taken = {from.sources, icai_plus(call, to.values, -1, from.values)};
    for (int64_t h = 0; h < taken.values.rows; h++) {
        icai_assign(icai_model_in(taken, h).w, icai_model_in(asked, h).w);
        icai_fill(icai_model_in(taken, h).offsets, 0);
    }
    return taken.values;
}

/* Returns the gain; 0 if no part of the step gives one. */
static double try_step(icai_call *call, solver *state, bool information)
{
    icai_mixture at = state->fit->mixture;
    const icai_likelihood *here = &state->fit->likelihood;
    icai_mixture step = icai_amica_step(call, &state->curvature, &state->past, at, here->gradient);
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        icai_mark mark = icai_here(call);
        icai_mixture moved = icai_moved_mixture(call, at, step);
        icai_likelihood there = evaluate(call, state, moved, information);
        double gain = here->loss - there.loss;
        if (gain > 0) {
            icai_remember(&state->past, step_taken(call, at, moved, step),
                          icai_plus(call, there.gradient.values, -1, here->gradient.values));
            icai_assign(at.values, moved.values);
            accept(state, &there);
            return gain;
        }
        icai_scale(step.values, CUT);
        icai_rewind(call, mark);
    }
    return 0;
}

/* Returns false if it is at an optimum, as far as this precision can tell. */
static bool advance(icai_call *call, solver *state)
{
    if ((!state->fit->shapes_only && standardize_if_drifted(call, state->fit)) ||
        state->precision != state->signal->precision)
        begin_afresh(call, state);
    bool remembering = state->past.count > 0;
    double gain =
        try_step(call, state, state->steps < CURVATURE_LIFE || state->steps % CURVATURE_LIFE == 0);
    state->gains[state->steps++ % WINDOW] = gain;
    if (gain == 0 && remembering)
        begin_afresh(call, state);
    return gain > 0 || remembering;
}

void icai_improve_fit(icai_call *call, icai_signal *signal, icai_goal goal, double share,
                      icai_amica_fit *fit)
{
    icai_mark before = icai_here(call);
    icai_mat values = fit->mixture.values;
    solver state = {signal, fit, icai_new_curvature(call, fit->mixture),
                    .past = icai_new_history(call, values.rows, values.cols)};
    icai_mark mark = icai_here(call);
    icai_begin_run(call, share);
    begin_afresh(call, &state);
    for (bool moving = true;; fit->iterations++) {
        icai_rewind(call, mark);
        double sources = (double)fit->mixture.sources;
        fit->residual = moving ? icai_sum(icai_mat_over(state.gains, 1, WINDOW)) / sources : 0;
        double noise = state.precision == ICA_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
        fit->converged = (state.steps >= WINDOW || !moving) &&
                         icai_has_converged(call, signal, fit->residual, noise, goal.tolerance);
        icai_report(call, fit->iterations, fit->likelihood.loss / sources,
                    state.steps > 0 ? fit->residual : 1, goal.tolerance);
        if (fit->converged || fit->iterations >= goal.limit)
            break;
        moving = advance(call, &state);
    }
    icai_rewind(call, before);
}

void icai_raise_floor(icai_call *call, icai_signal *signal, double deviations, icai_amica_fit *fit)
{
    icai_mark mark = icai_here(call);
    icai_likelihood here = icai_likelihood_of(
        call, signal, fit->mixture, (icai_likelihood_request){fit->floor, .by_row = true});
    /* Where the rows that are left fit almost equally well, as on a flat stretch, the floor would
     * close in on them. So their deviation counts as at least that of Gaussian sources. */
    double deviation = fmax(here.deviation, sqrt((double)fit->mixture.sources / 2));
    if (icai_sum(here.sizes) > 0.5)
        fit->floor = icai_mean_log_likelihood(&here, fit->floor) - deviations * deviation;
    icai_rewind(call, mark);
}
