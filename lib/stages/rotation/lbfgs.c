#include "stages/rotation/lbfgs.h"

#include "core/progress.h"
#include "linalg/history.h"

#include <math.h>

/* Of one line search. On recordings the work is the same from 3 to 24. */
enum { MOST_TRIALS = 8 };

/* Measuring the curvature adds half to a pass. It is done only while the residual falls slowly,
 * which shows that the outputs are not independent, and then serves several steps. On
 * recordings, a life of 2 or 15 steps takes about 5% more work. */
enum { CURVATURE_LIFE = 5 };

/* The share of the residual that a slow step leaves. From 0.1 to 0.9 the work is within 2%. */
constexpr double SLOW = 0.3;

/* No output is turned further than about this many radians in one step. On recordings, 0.12 and
 * 1 take about 5% more work. */
constexpr double LARGEST_ANGLE = 0.35;

/* How many roundings each output may add to the loss. From 1 to 12 the work is the same. */
constexpr double LOSS_ROUNDINGS = 4;

/* Armijo's condition, at its usual value. From 1e-5 to 1e-2 the work is the same. */
constexpr double SUFFICIENT_DECREASE = 1e-4;

/* Wolfe's bound on the slope, at its usual value. From 0.3 to 0.99 the work is the same. */
constexpr double WOLFE_SLOPE = 0.9;

/* Of an entry of the gradient in one row: sqrt((E[g^2] - E[g y]^2) / 2) for log cosh and Gaussian
 * outputs, and more for heavy tails. Chance takes one entry in twenty past two errors. */
constexpr double GRADIENT_DEVIATION = 0.117;
constexpr double GRADIENT_ERRORS = 2;

/* Up to here the default tolerance costs seconds. At 192 components it took 840 steps. */
constexpr int64_t MOST_TO_SOLVE_FULLY = 128;

icai_mat icai_tails(icai_call *call, icai_mat w, const icai_scores *scores)
{
    icai_mat tails = icai_zeros(call, 1, w.rows);
    for (int64_t i = 0; i < w.rows; i++) {
        double variance = icai_dot(icai_row(w, i), icai_row(w, i));
        tails.values[i] =
            ICAI_AT(scores->derivative, 0, i) * variance - ICAI_AT(scores->cross, i, i);
    }
    return tails;
}

icai_mat icai_signs_of(icai_call *call, icai_mat tails, double bias)
{
    icai_mat signs = icai_zeros(call, 1, tails.cols);
    for (int64_t i = 0; i < tails.cols; i++)
        signs.values[i] = tails.values[i] + bias >= 0 ? 1 : -1;
    return signs;
}

icai_mat icai_tail_signs(icai_call *call, icai_mat w, const icai_scores *scores)
{
    return icai_signs_of(call, icai_tails(call, w, scores), 0);
}

typedef struct lbfgs {
    const icai_objective *objective;
    icai_signal *signal;
    icai_solution *solution;
    icai_loss here;
    double noise;
    ica_type precision; /* in which `here` was measured */
    icai_mat signs;
    icai_mat hessian;
    bool measured; /* the Hessian comes from a measured curvature */
    icai_history past;
} lbfgs;

static icai_mat divide(icai_call *call, const void *shared, icai_mat gradient)
{
    const lbfgs *state = shared;
    return state->objective->precondition(call, state->hessian, gradient);
}

static icai_mat direction(icai_call *call, const lbfgs *state)
{
    bool rescaled = state->objective->rescaled;
    icai_preconditioner guess = {divide, state, rescaled ? 0 : 1, rescaled ? INFINITY : 1};
    return icai_descent_direction(call, &state->past, guess, state->here.gradient);
}

static void accept(icai_call *call, lbfgs *state, icai_mat w, const icai_scores *scores,
                   icai_loss loss)
{
    const icai_objective *objective = state->objective;
    icai_mat signs = objective->signs(call, w, scores);
    if (icai_dot(signs, state->signs) != (double)signs.cols)
        loss = objective->loss(call, w, scores, signs);
    icai_assign(state->signs, signs);
    icai_assign(state->here.gradient, loss.gradient);
    state->here.value = loss.value;
    state->noise = scores->noise;
    state->measured |= scores->curvature.values != nullptr;
    if (scores->curvature.values || !state->measured)
        icai_assign(state->hessian, objective->hessian(call, w, scores, signs));
    icai_assign(state->solution->w, w);
    if (objective->gives_output_stats)
        icai_keep_output_stats(state->solution, scores);
}

static void evaluate_here(icai_call *call, lbfgs *state)
{
    icai_scores scores = state->objective->score(call, state->signal, state->solution->w, false);
    accept(call, state, state->solution->w, &scores,
           state->objective->loss(call, state->solution->w, &scores, state->signs));
    state->precision = state->signal->precision;
}

/* Near the end the loss changes by less than its rounding, but its gradient still tells. */
static bool is_progress(const lbfgs *state, icai_loss there, icai_mat step)
{
    double promised = icai_dot(state->here.gradient, step),
           gained = there.value - state->here.value;
    double rounding = LOSS_ROUNDINGS * state->noise * (double)step.rows;
    return gained <= SUFFICIENT_DECREASE * promised ||
           (gained <= rounding && icai_dot(there.gradient, step) <= -WOLFE_SLOPE * promised);
}

static bool try_step(icai_call *call, lbfgs *state, bool curvature)
{
    const icai_objective *objective = state->objective;
    icai_mat step = direction(call, state);
    double longest = 0;
    for (int64_t i = 0; i < step.rows; i++)
        longest = fmax(longest, sqrt(icai_dot(icai_row(step, i), icai_row(step, i))));
    if (longest > LARGEST_ANGLE)
        icai_scale(step, LARGEST_ANGLE / longest);
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        icai_mark mark = icai_here(call);
        icai_mat w = objective->move(call, state->solution->w, step);
        icai_scores scores = objective->score(call, state->signal, w, curvature);
        icai_loss there = objective->loss(call, w, &scores, state->signs);
        if (is_progress(state, there, step)) {
            icai_remember(&state->past, step,
                          icai_plus(call, there.gradient, -1, state->here.gradient));
            accept(call, state, w, &scores, there);
            return true;
        }
        /* To where the derivative along the step would cross zero, within the usual safeguards of a
         * tenth and a half. If it does not cross, any cut from 0.1 to 0.6 takes the same work. */
        double before = icai_dot(state->here.gradient, step),
               after = icai_dot(there.gradient, step);
        icai_scale(step, after > 0 ? fmax(0.1, fmin(0.5, before / (before - after))) : 0.3);
        icai_rewind(call, mark);
    }
    return false;
}

/* A residual under which the descent may end, or 0. On embeddings it would go on for hundreds of
 * steps, each along a gradient that is smaller than its own standard error. */
static double sampling_noise_of(const icai_signal *signal, icai_goal goal,
                                const icai_solution *solution)
{
    bool endless = solution->annealed && solution->w.rows > MOST_TO_SOLVE_FULLY;
    return goal.to_noise && endless ? GRADIENT_ERRORS * GRADIENT_DEVIATION / sqrt(signal->effective)
                                    : 0;
}

void icai_minimise(icai_call *call, const icai_objective *objective, icai_signal *signal,
                   icai_goal goal, icai_solution *solution)
{
    int64_t n = solution->w.rows;
    double sampling_noise = sampling_noise_of(signal, goal, solution);
    lbfgs state = {objective,
                   signal,
                   solution,
                   .here.gradient = icai_zeros(call, n, n),
                   .signs = icai_zeros(call, 1, n),
                   .hessian = icai_zeros(call, n, n),
                   .past = icai_new_history(call, n, n)};
    icai_mark mark = icai_here(call);
    evaluate_here(call, &state);
    solution->residual = INFINITY;
    icai_begin_run(call, 0);
    for (int64_t age = CURVATURE_LIFE;; age++, solution->iterations++) {
        icai_rewind(call, mark);
        double residual = icai_largest_magnitude(state.here.gradient);
        bool measure = residual > SLOW * solution->residual && age >= CURVATURE_LIFE;
        solution->loss = state.here.value;
        icai_keep_residuals(solution, state.here.gradient);
        solution->converged =
            icai_has_converged(call, signal, residual, state.noise, goal.tolerance);
        if (!solution->converged && residual < sampling_noise) {
            solution->converged = true;
            solution->sampling_noise = sampling_noise;
        }
        icai_report(call, solution->iterations, solution->loss, residual, goal.tolerance);
        if (solution->converged || solution->iterations >= goal.limit)
            return;
        /* A gradient that is mostly float32's rounding may not lead downhill in double. */
        if (signal->precision != state.precision)
            evaluate_here(call, &state);
        age = measure ? 0 : age;
        if (try_step(call, &state, measure))
            continue;
        if (state.past.count == 0 && goal.tolerance > 0)
            return;
        state.past.count = 0;
    }
}
