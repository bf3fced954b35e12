#include "stages/rotation/amica_search.h"

#include "linalg/orthogonal.h"
#include "pass/gather.h"

#include <math.h>

/* The starts of several models race on this many rows for each model: for each source, and at
 * least. Ten such starts found every one of 18 planted mixtures of 2 to 20 sources. */
enum { START_ROWS_EACH = 100, FEWEST_START_ROWS = 4000, START_LIMIT = 60 };

/* For a run that another will follow. */
constexpr double ROUGH_TOLERANCE = 1e-3;

/* Other shapes gain about this much on EEG, so they are tried once the steps gain less, and only if
 * the caller wants more. */
constexpr double SHAPE_GAIN = 1e-4;

/* A first run that ends this soon, after two of the solver's windows, had little to settle. */
enum { EASY_ITERATIONS = 20 };

/* Steps that each of the other shapes takes. Twice as many end no higher on EEG. */
enum { SHAPE_STEPS = 15 };

/* A single model is explored on at least so many rows: enough to put 300 in a tail of 1%, and as
 * many for each source. */
enum { FEWEST_EXPLORED_ROWS = 30000, EXPLORED_ROWS_EACH = 300 };

/* A model with a row of W this long is shrinking onto rows that do not vary in some direction. */
constexpr double SHRUNKEN = ICAI_LONGEST_ROW / 10;

/* From one to two times so many rows of a signal, or else the signal itself. A sample comes
 * prepared. */
static icai_signal *sample_of(icai_call *call, icai_signal *signal, int64_t wanted)
{
    int64_t step = (int64_t)(signal->effective / (double)wanted);
    if (step < 2)
        return signal;
    icai_rows *rows = ICAI_NEW(call, icai_rows, 1);
    *rows = icai_sample(call, signal->part.rows, step);
    *rows = icai_hold(call, rows);
    icai_signal *sample = ICAI_NEW(call, icai_signal, 1);
    *sample =
        icai_signal_of((icai_part){rows, signal->part.rule, signal->part.cluster}, signal->center,
                       signal->scale, signal->whitener, signal->effective / (double)step);
    sample->masked = signal->masked;
    icai_prepare_signal(call, sample, false);
    return sample;
}

/* A mixture's terms settle in one of many arrangements. With W fixed the sources are separate
 * problems, so each can take the best that several starts find. */
static void try_other_shapes(icai_call *call, icai_signal *signal, icai_mixture single)
{
    icai_mark mark = icai_here(call);
    icai_likelihood_request plain = {.floor = -INFINITY};
    icai_amica_model best = icai_model_in(single, 0);
    icai_mat least = icai_likelihood_of(call, signal, single, plain).costs;
    for (int shape = 1; shape < ICAI_STARTING_SHAPES; shape++) {
        icai_amica_fit run = icai_new_amica_fit(call, icai_first_mixture(call, best.w, shape));
        icai_amica_model other = icai_model_in(run.mixture, 0);
        icai_assign(other.offsets, best.offsets);
        run.shapes_only = true;
        icai_improve_fit(call, signal, (icai_goal){.limit = SHAPE_STEPS}, 0, &run);
        icai_mat costs = icai_likelihood_of(call, signal, run.mixture, plain).costs;
        for (int64_t i = 0; i < single.sources; i++)
            if (costs.values[i] < least.values[i]) {
                least.values[i] = costs.values[i];
                icai_assign(icai_row(best.shapes, i), icai_row(other.shapes, i));
            }
    }
    icai_rewind(call, mark);
}

static icai_amica_fit first_fit(icai_call *call, icai_mat w)
{
    return icai_new_amica_fit(call, icai_first_mixture(call, icai_unit_rows(call, w), 0));
}

/* Densities that were fitted to a poor W can hold it in a poor optimum. On EEG, fitting them afresh
 * lifts the worst of 20 seeds by 2e-4. */
static void try_fresh_densities(icai_call *call, icai_signal *signal, icai_goal goal,
                                icai_amica_fit *fit)
{
    icai_amica_fit again = first_fit(call, icai_model_in(fit->mixture, 0).w);
    again.iterations = fit->iterations;
    icai_improve_fit(call, signal, goal, 0, &again);
    fit->iterations = again.iterations;
    if (again.likelihood.loss < fit->likelihood.loss)
        icai_assign(fit->mixture.values, again.mixture.values);
}

/* Brings a fit near the best optimum that it can find. */
static void explore(icai_call *call, icai_signal *signal, icai_goal goal, double share,
                    icai_amica_fit *fit)
{
    icai_goal rough = icai_loosened(goal, SHAPE_GAIN);
    icai_improve_fit(call, signal, rough, share, fit);
    if (goal.tolerance >= SHAPE_GAIN)
        return;
    fit->converged = false;
    if (fit->iterations > EASY_ITERATIONS && fit->iterations < goal.limit)
        try_fresh_densities(call, signal, rough, fit);
    if (fit->iterations < goal.limit)
        try_other_shapes(call, signal, fit->mixture);
}

/* It prepares the signal, but only once any sample has given its memory back. */
static icai_amica_fit fit_one_model(icai_call *call, icai_signal *signal, icai_mat start,
                                    icai_goal goal, double share)
{
    icai_amica_fit fit = first_fit(call, start);
    icai_mark mark = icai_here(call);
    icai_signal *sample =
        sample_of(call, signal, icai_max(FEWEST_EXPLORED_ROWS, EXPLORED_ROWS_EACH * start.rows));
    bool sampled = sample != signal;
    if (sampled) {
        explore(call, sample, (icai_goal){goal.tolerance, .limit = goal.limit / 2}, share / 2,
                &fit);
        icai_rewind(call, mark);
    }
    icai_prepare_signal(call, signal, false);
    if (!sampled)
        explore(call, signal, goal, share / 2, &fit);
    if (sampled || !fit.converged)
        icai_improve_fit(call, signal, goal, share / 2, &fit);
    return fit;
}

/* The best of several short runs, each from a random split of the single model. */
static icai_amica_fit best_split(icai_call *call, icai_signal *signal, icai_mixture single,
                                 int64_t models, icai_goal goal, double share)
{
    icai_amica_fit best = icai_new_amica_fit(call, icai_zero_mixture(call, models, single.sources));
    icai_mark before = icai_here(call);
    icai_signal *sample = sample_of(
        call, signal, models * icai_max(FEWEST_START_ROWS, START_ROWS_EACH * single.sources));
    int64_t starts = call->options->cluster_restarts.integer;
    icai_goal rough = {fmax(goal.tolerance, ROUGH_TOLERANCE),
                       .limit = icai_min(goal.limit, START_LIMIT)};
    double least = INFINITY;
    for (int64_t i = 0; i < starts; i++) {
        icai_mark mark = icai_here(call);
        icai_amica_fit run = icai_new_amica_fit(call, icai_split_mixture(call, single, models));
        icai_improve_fit(call, sample, rough, share / (double)starts, &run);
        if (run.likelihood.loss < least) {
            least = run.likelihood.loss;
            icai_assign(best.mixture.values, run.mixture.values);
        }
        icai_rewind(call, mark);
    }
    icai_rewind(call, before);
    return best;
}

/* A shrunken model meets its bounds at every step. That fails the line search for all the models,
 * wherever the others are, so they go on without it. */
static void finish_beside_shrunken(icai_call *call, icai_signal *signal, icai_goal goal,
                                   icai_amica_fit *fit)
{
    icai_mat held = icai_zeros(call, 1, fit->mixture.values.rows);
    for (int64_t h = 0; h < held.cols; h++)
        held.values[h] = icai_largest_magnitude(
                             icai_row_lengths(call, icai_model_in(fit->mixture, h).w)) > SHRUNKEN;
    if (icai_sum(held) == 0 || icai_sum(held) == (double)held.cols)
        return;
    fit->held = held;
    icai_improve_fit(call, signal, goal, 0, fit);
}

icai_amica_result icai_search_amica(icai_call *call, icai_signal *signal, icai_amica_task task,
                                    double share)
{
    int64_t models = task.models;
    const icai_options *options = call->options;
    icai_goal goal = {icai_real_or(&options->tol, ICAI_DEFAULT_TOLERANCE), .limit = task.limit};
    int64_t rounds = options->reject.real > 0 ? options->reject_rounds.integer : 0;
    share /= (double)((models > 1 ? 3 : 1) + rounds);

    icai_amica_fit fit = fit_one_model(call, signal, task.start, goal, share);
    double single_loss = fit.likelihood.loss;
    if (models > 1) {
        fit = task.earlier.values.values
                  ? icai_new_amica_fit(call, task.earlier)
                  : best_split(call, signal, fit.mixture, models, goal, share);
        icai_improve_fit(call, signal, goal, share, &fit);
        finish_beside_shrunken(call, signal, goal, &fit);
    }
    double gain = single_loss - fit.likelihood.loss;
    for (int64_t round = 1; round <= rounds; round++) {
        icai_raise_floor(call, signal, options->reject.real, &fit);
        fit.iterations = 0;
        icai_improve_fit(call, signal, round < rounds ? icai_loosened(goal, ROUGH_TOLERANCE) : goal,
                         share, &fit);
    }
    return (icai_amica_result){fit, gain};
}
