/* Fast ICA. The default solver takes fixed-point steps while they gain, then minimises over the
 * rotations to the same stationary points. */

#include "linalg/orthogonal.h"
#include "stages/rotation/approach.h"
#include "stages/rotation/fixed_point.h"
#include "stages/rotation/rotation.h"

#include <math.h>

/* Keeps a pair of nearly Gaussian outputs from taking a huge step. On recordings, a third or
 * three times this takes about 5% more work. */
constexpr double LEAST_CURVATURE = 0.015;

/* Near enough to an optimum to compare it with another. 3e-4 takes 6% more work on recordings,
 * and 3e-3 ends at worse optima on EEG. */
constexpr double ROUGH_TOLERANCE = 1e-3;

/* For the run on the majority's signs. 1e-3 takes 4% more work on recordings, and 9e-3 ends at
 * worse optima on EEG. */
constexpr double MAJORITY_TOLERANCE = 3 * ROUGH_TOLERANCE;

/* The share of the outputs' mean tails that is added to each. With a sixth or none, fits to EEG
 * and to a survey end at worse optima; with the whole, EEG's are the same. */
constexpr double MAJORITY_BIAS = 0.5;

static icai_scores score(icai_call *call, icai_signal *signal, icai_mat w, bool curvature)
{
    return icai_score_by(call, icai_chosen_contrast(call), signal, w,
                         (icai_request){.curvature = curvature});
}

static icai_loss loss(icai_call *call, icai_mat, const icai_scores *scores, icai_mat signs)
{
    return icai_loss_by(call, icai_chosen_contrast(call), scores, signs);
}

/* The second derivative for turning each pair of outputs by itself. Without the measured curvature
 * it takes them to be independent. */
static icai_mat hessian(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs)
{
    icai_mat own = icai_zeros(call, w.rows, w.rows);
    for (int64_t i = 0; i < w.rows; i++)
        for (int64_t j = 0; j < w.rows; j++) {
            double curvature = scores->curvature.values ? ICAI_AT(scores->curvature, i, j)
                                                        : scores->derivative.values[i];
            ICAI_AT(own, i, j) = signs.values[i] * (curvature - ICAI_AT(scores->cross, i, i)) / 2;
        }
    icai_mat pairs = icai_plus(call, own, 1, icai_transposed(own));

    for (int64_t i = 0; i < w.rows * w.rows; i++)
        pairs.values[i] = 1 / fmax(fabs(pairs.values[i]), LEAST_CURVATURE);
    return pairs;
}

static icai_mat precondition(icai_call *call, icai_mat reciprocals, icai_mat gradient)
{
    icai_mat result = icai_copy(call, gradient);
    for (int64_t i = 0; i < result.rows * result.cols; i++)
        result.values[i] *= reciprocals.values[i];
    return result;
}

/* exp(E) W to second order, then back onto the orthogonal matrices. */
static icai_mat rotate(icai_call *call, icai_mat w, icai_mat step)
{
    icai_mat first = icai_product(call, step, w);
    icai_mat turned = icai_plus(call, w, 1, first);
    icai_add(turned, 0.5, icai_product(call, step, first));
    return icai_orthonormal(call, turned);
}

static icai_mat majority_signs(icai_call *call, icai_mat w, const icai_scores *scores)
{
    icai_mat tails = icai_tails(call, w, scores);
    return icai_signs_of(call, tails, icai_sum(tails) / (double)w.rows * MAJORITY_BIAS);
}

/* An output that is only weakly of the other kind than the rest stays so once it has that sign,
 * though it might do better on theirs. So that is tried too, and the better end kept. */
static void try_majority_signs(icai_call *call, const icai_objective *rotations,
                               icai_signal *signal, icai_goal goal, icai_solution *solution)
{
    icai_scores scores = score(call, signal, solution->w, false);
    double agreeing = icai_dot(majority_signs(call, solution->w, &scores),
                               icai_tail_signs(call, solution->w, &scores));
    if (agreeing == (double)solution->w.rows)
        return;
    icai_solution other = icai_new_solution(call, solution->w.rows);
    icai_copy_solution(&other, *solution);
    icai_objective with_majority = *rotations;
    with_majority.signs = majority_signs;
    icai_minimise(call, &with_majority, signal, icai_loosened(goal, MAJORITY_TOLERANCE), &other);
    icai_minimise(call, rotations, signal, goal, &other);
    if (other.converged && other.loss < solution->loss)
        icai_copy_solution(solution, other);
}

static icai_outcome solve_auto(icai_call *call, icai_signal *signal, icai_goal goal,
                               icai_solution *solution)
{
    icai_contrast g = icai_chosen_contrast(call);
    icai_objective rotations = {.score = score,
                                .signs = icai_tail_signs,
                                .loss = loss,
                                .hessian = hessian,
                                .precondition = precondition,
                                .move = rotate,
                                .rescaled = true,
                                .gives_output_stats = icai_is_plain_logcosh(g)};
    icai_assign(solution->w, icai_orthonormal(call, solution->w));
    bool approaching = icai_is_approaching(solution);
    icai_outcome outcome =
        approaching ? icai_approach(call, g, signal, goal, solution) : ICAI_FOUND_SOURCES;
    /* L-BFGS would only fit this sample's noise. */
    if (outcome != ICAI_FOUND_SOURCES && goal.on_sample)
        return outcome;
    if (approaching && !solution->annealed && !solution->converged) {
        icai_goal rough = icai_loosened(goal, ROUGH_TOLERANCE);
        icai_minimise(call, &rotations, signal, rough, solution);
        if (solution->converged)
            try_majority_signs(call, &rotations, signal, rough, solution);
        solution->converged &= rough.tolerance == goal.tolerance;
    }
    if (!solution->converged)
        icai_minimise(call, &rotations, signal, goal, solution);
    return outcome;
}

static icai_outcome solve_symmetric(icai_call *call, icai_signal *signal, icai_goal goal,
                                    icai_solution *solution)
{
    icai_assign(solution->w, icai_orthonormal(call, solution->w));
    return icai_iterate_symmetric(call, icai_chosen_contrast(call), signal, goal, false, solution);
}

static icai_method choose_method(const icai_options *options)
{
    const icai_setting *algorithm = &options->algorithm;
    return (icai_method){icai_is(algorithm, "symmetric")   ? solve_symmetric
                         : icai_is(algorithm, "deflation") ? icai_solve_by_deflation
                                                           : solve_auto,
                         .tolerance = ICAI_DEFAULT_TOLERANCE, .limit = ICAI_DEFAULT_LIMIT,
                         .orthogonal = true};
}

ica_status ica_fastica(ica_ctx *ctx, const ica_data *data, const ica_model *base, ica_model **out)
{
    return icai_make_rotation(ctx, "fastica", choose_method, data, base, out);
}
