#include "stages/rotation/lbfgs.h"

#include "core/progress.h"

#include <math.h>

enum { MEMORY = 20, MOST_TRIALS = 8 };

/* Measuring the curvature adds half to a pass. It is done only while the residual falls slowly,
 * which shows that the outputs are not independent, and then serves several steps. */
enum { CURVATURE_LIFE = 5 };
static const double SLOW = 0.3;

/* No output is turned further than about this many radians in one step. */
static const double LONGEST_TURN = 0.35;

icai_mat icai_tails(icai_call *call, icai_mat w, const icai_scores *scores)
{
    icai_mat tails = icai_zeros(call, 1, w.rows);
    for (int64_t i = 0; i < w.rows; i++) {
        double variance = icai_dot(icai_row(w, i), icai_row(w, i));
        tails.values[i] = ICAI_AT(scores->slope, 0, i) * variance - ICAI_AT(scores->cross, i, i);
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

/* The latest steps, and the change of the gradient over each, in a ring. */
typedef struct history {
    icai_mat steps[MEMORY];
    icai_mat changes[MEMORY];
    double products[MEMORY];
    int64_t count;
    int64_t next;
} history;

static void remember(history *past, icai_mat step, icai_mat change)
{
    double product = icai_dot(step, change);
    if (!(product > 0))
        return;
    int64_t place = past->next++ % MEMORY;
    icai_assign(past->steps[place], step);
    icai_assign(past->changes[place], change);
    past->products[place] = product;
    past->count = icai_min(past->count + 1, MEMORY);
}

typedef struct walker {
    const icai_landscape *land;
    icai_signal *signal;
    icai_solution *solution;
    icai_slope here;
    double noise;
    ica_type precision; /* in which `here` was measured */
    icai_mat signs;
    icai_mat hessian;
    bool measured; /* the Hessian comes from a measured curvature */
    history past;
} walker;

/* The two-loop recursion, around the landscape's own guess at the Hessian. */
static icai_mat direction(icai_call *call, const walker *walk)
{
    const history *past = &walk->past;
    icai_mat q = icai_scaled(call, walk->here.gradient, -1);
    double along[MEMORY];
    for (int64_t age = 0; age < past->count; age++) {
        int64_t k = (past->next - 1 - age) % MEMORY;
        along[k] = icai_dot(past->steps[k], q) / past->products[k];
        icai_add(q, -along[k], past->changes[k]);
    }
    q = walk->land->divide(call, walk->hessian, q);
    if (past->count > 0 && walk->land->rescaled) {
        int64_t k = (past->next - 1) % MEMORY;
        icai_mat guessed = walk->land->divide(call, walk->hessian, past->changes[k]);
        icai_scale(q, past->products[k] / icai_dot(past->changes[k], guessed));
    }
    for (int64_t age = past->count - 1; age >= 0; age--) {
        int64_t k = (past->next - 1 - age) % MEMORY;
        icai_add(q, along[k] - icai_dot(past->changes[k], q) / past->products[k], past->steps[k]);
    }
    return q;
}

static void arrive(icai_call *call, walker *walk, icai_mat w, const icai_scores *scores,
                   icai_slope slope)
{
    const icai_landscape *land = walk->land;
    icai_mat signs = land->signs(call, w, scores);
    if (icai_dot(signs, walk->signs) != (double)signs.cols)
        slope = land->slope(call, w, scores, signs);
    icai_assign(walk->signs, signs);
    icai_assign(walk->here.gradient, slope.gradient);
    walk->here.loss = slope.loss;
    walk->noise = scores->noise;
    walk->measured |= scores->curvature.values != NULL;
    if (scores->curvature.values || !walk->measured)
        icai_assign(walk->hessian, land->hessian(call, w, scores, signs));
    icai_assign(walk->solution->w, w);
    if (land->describes)
        icai_describe_from(walk->solution, scores);
}

static void measure_here(icai_call *call, walker *walk)
{
    icai_scores scores = walk->land->score(call, walk->signal, walk->solution->w, false);
    arrive(call, walk, walk->solution->w, &scores,
           walk->land->slope(call, walk->solution->w, &scores, walk->signs));
    walk->precision = walk->signal->precision;
}

/* Near the end the loss changes by less than its rounding, but its slope still tells. */
static bool is_progress(const walker *walk, icai_slope there, icai_mat step)
{
    double promised = icai_dot(walk->here.gradient, step), gained = there.loss - walk->here.loss;
    double rounding = 4 * walk->noise * (double)step.rows;
    return gained <= 1e-4 * promised ||
           (gained <= rounding && icai_dot(there.gradient, step) <= -0.9 * promised);
}

static bool try_step(icai_call *call, walker *walk, bool curvature)
{
    const icai_landscape *land = walk->land;
    icai_mat step = direction(call, walk);
    double longest = 0;
    for (int64_t i = 0; i < step.rows; i++)
        longest = fmax(longest, sqrt(icai_dot(icai_row(step, i), icai_row(step, i))));
    if (longest > LONGEST_TURN)
        icai_scale(step, LONGEST_TURN / longest);
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        icai_mark mark = icai_here(call);
        icai_mat w = land->move(call, walk->solution->w, step);
        icai_scores scores = land->score(call, walk->signal, w, curvature);
        icai_slope there = land->slope(call, w, &scores, walk->signs);
        if (is_progress(walk, there, step)) {
            remember(&walk->past, step, icai_plus(call, there.gradient, -1, walk->here.gradient));
            arrive(call, walk, w, &scores, there);
            return true;
        }
        /* To where the slope along the step would cross zero. */
        double before = icai_dot(walk->here.gradient, step), after = icai_dot(there.gradient, step);
        icai_scale(step, after > 0 ? fmax(0.1, fmin(0.5, before / (before - after))) : 0.3);
        icai_rewind(call, mark);
    }
    return false;
}

void icai_descend(icai_call *call, const icai_landscape *landscape, icai_signal *signal,
                  icai_goal goal, icai_solution *solution)
{
    int64_t n = solution->w.rows;
    walker walk = {landscape,
                   signal,
                   solution,
                   .here.gradient = icai_zeros(call, n, n),
                   .signs = icai_zeros(call, 1, n),
                   .hessian = icai_zeros(call, n, n)};
    for (int64_t k = 0; k < MEMORY; k++) {
        walk.past.steps[k] = icai_mat_over(icai_raw_scratch(call, n * n, sizeof(double)), n, n);
        walk.past.changes[k] = icai_mat_over(icai_raw_scratch(call, n * n, sizeof(double)), n, n);
    }
    icai_mark mark = icai_here(call);
    measure_here(call, &walk);
    solution->residual = INFINITY;
    icai_begin_run(call, 0);
    for (int64_t age = CURVATURE_LIFE;; age++, solution->iterations++) {
        icai_rewind(call, mark);
        double residual = icai_largest_magnitude(walk.here.gradient);
        bool measure = residual > SLOW * solution->residual && age >= CURVATURE_LIFE;
        solution->loss = walk.here.loss;
        solution->residual = residual;
        solution->converged = icai_meets(call, signal, residual, walk.noise, goal.tolerance);
        icai_report(call, solution->iterations, solution->loss, residual, goal.tolerance);
        if (solution->converged || solution->iterations >= goal.limit)
            return;
        /* A gradient that is mostly float32's rounding may not lead downhill in double. */
        if (signal->precision != walk.precision)
            measure_here(call, &walk);
        age = measure ? 0 : age;
        if (try_step(call, &walk, measure))
            continue;
        if (walk.past.count == 0 && goal.tolerance > 0)
            return;
        walk.past.count = 0;
    }
}
