/* Nonlinear PCA: the neural rule dW = f(y) (v' - f(y)' W) of the market-structure paper. */
#include "core/progress.h"
#include "linalg/dense.h"
#include "stages/hebb.h"
#include "stages/rotation/rotation.h"

#include <math.h>

/* Four Laplace sources take 600 steps at 0.17, 200 at this and 100 at 1, but at 1.5 most fits
 * never converge. */
constexpr double BATCH_STEP = 0.5;

/* The rows of a solution are about 1.3 long, so an entry this large has diverged. */
constexpr double DIVERGED = 1e6;

/* A typical fit reaches this tolerance in 200 steps. */
constexpr double BATCH_TOLERANCE = 1e-6;
constexpr int64_t MOST_STEPS = 5000;

static icai_neuron chosen_neuron(const icai_options *options)
{
    return icai_is(&options->nonlinearity, "super") ? ICAI_SUPER_GAUSSIAN
           : icai_is(&options->nonlinearity, "sub") ? ICAI_SUB_GAUSSIAN
                                                    : ICAI_LINEAR;
}

static double excess_fourth(const icai_scores *scores, icai_mat w, int64_t i)
{
    return scores->fourth.values[i] - 3 * icai_square(icai_dot(icai_row(w, i), icai_row(w, i)));
}

/* Each f is a y + b tanh y. On a white v, the means of f v' and f f' follow from those of tanh.
 * With `forced` 0, each output gets the f that suits its present kurtosis. */
static icai_mat mean_update(icai_call *call, icai_mat w, const icai_scores *tanh_scores, int forced,
                            double *error)
{
    icai_mat a = icai_zeros(call, 1, w.rows), b = icai_zeros(call, 1, w.rows);
    for (int64_t i = 0; i < w.rows; i++) {
        bool heavy = forced ? forced > 0 : excess_fourth(tanh_scores, w, i) > 0;
        a.values[i] = heavy;
        b.values[i] = heavy ? -1 : 1;
    }
    icai_mat linear = icai_scale_rows_cols(call, a, w, ICAI_NONE);
    icai_mat bent = icai_scale_rows_cols(call, b, tanh_scores->cross, ICAI_NONE);
    icai_mat with_input = icai_plus(call, linear, 1, bent);
    icai_mat with_itself = icai_scale_rows_cols(call, b, tanh_scores->products, b);
    icai_add(with_itself, 1, icai_product_t(call, with_input, linear));
    icai_add(with_itself, 1, icai_product_t(call, linear, bent));
    icai_mat update = icai_plus(call, with_input, -1, icai_product(call, with_itself, w));
    *error = (double)w.cols - icai_dot(with_input, w) - icai_dot(update, w); /* E|v - W'f|^2 */
    return update;
}

static icai_scores score(icai_call *call, icai_signal *signal, icai_mat w)
{
    return icai_score(call, signal, w,
                      (icai_request){ICAI_LOGCOSH, .against_signal = true, .products = true});
}

static void learn_in_batches(icai_call *call, icai_signal *signal, icai_goal goal,
                             icai_solution *solution)
{
    for (;; solution->iterations++) {
        icai_mark mark = icai_here(call);
        icai_scores scores = score(call, signal, solution->w);
        double error;
        icai_mat update = mean_update(call, solution->w, &scores, solution->tails, &error);
        icai_keep_residuals(solution, update);
        solution->converged =
            icai_has_converged(call, signal, solution->residual, scores.noise, goal.tolerance);
        icai_report(call, solution->iterations, error, solution->residual, goal.tolerance);
        if (solution->converged || solution->iterations >= goal.limit)
            return;
        icai_add(solution->w, BATCH_STEP, update);
        if (!(icai_largest_magnitude(solution->w) < DIVERGED))
            icai_fail(call, ICA_ERR_NUMERIC, "the neural rule diverged");
        icai_rewind(call, mark);
    }
}

/* One row says nothing of an output's kurtosis, so online all outputs share one f. */
static icai_neuron neuron_for_all(icai_call *call, icai_signal *signal, icai_mat w)
{
    icai_scores scores = score(call, signal, w);
    double excess = 0;
    for (int64_t i = 0; i < w.rows; i++)
        excess += excess_fourth(&scores, w, i);
    return excess > 0 ? ICAI_SUPER_GAUSSIAN : ICAI_SUB_GAUSSIAN;
}

static icai_outcome solve(icai_call *call, icai_signal *signal, icai_goal goal,
                          icai_solution *solution)
{
    solution->tails = chosen_neuron(call->options);
    if (call->options->online.integer) {
        if (!solution->tails)
            solution->tails = neuron_for_all(call, signal, solution->w);
        solution->iterations =
            icai_learn_online(call, signal, solution->tails, goal.limit, solution->w);
        goal.limit = solution->iterations;
    }
    learn_in_batches(call, signal, goal, solution);

    /* The rule's own error always favours tanh, so starts are compared as Fast ICA's are. */
    icai_update_output_stats(call, signal, solution);
    solution->loss = 0;
    for (int64_t i = 0; i < solution->w.rows; i++)
        solution->loss -= fabs(solution->outputs.logcosh.values[i] - ICAI_GAUSSIAN_LOGCOSH);
    return ICAI_FOUND_SOURCES;
}

static icai_method choose_method(const icai_options *options)
{
    bool online = options->online.integer;
    return (icai_method){solve, online ? ICAI_ONLINE_TOLERANCE : BATCH_TOLERANCE,
                         .limit = MOST_STEPS, .unsampled = online};
}

ica_status ica_nonlinear_pca(ica_ctx *ctx, const ica_data *data, const ica_model *base,
                             ica_model **out)
{
    return icai_make_rotation(ctx, "nonlinear_pca", choose_method, data, base, out);
}
