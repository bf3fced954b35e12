/* Infomax, as maximum likelihood. A source's density goes as 1 / cosh y or, in the extended form,
 * as exp(-y^2 / 2) times or over cosh y, whichever suits its tails. */
#include "stages/rotation/infomax.h"

#include "linalg/dense.h"
#include "stages/rotation/approach.h"
#include "stages/rotation/pairs.h"
#include "stages/rotation/rotation.h"

#include <math.h>

/* The logarithms of those densities' integrals, which make losses with different signs
 * comparable: log pi; by quadrature; and (1 + log 2 pi) / 2. */
constexpr double LOG_PLAIN = 1.1447298858494;
constexpr double LOG_HEAVY = 0.619540461179252;
constexpr double LOG_FLAT = 1.41893853320467;

/* The least eigenvalue of a block. On recordings the work is within 3% from 0.003 to 0.03. */
constexpr double LEAST_CURVATURE = 0.01;

/* Over sqrt(rows), where Fast ICA's steps hand over. From 0.03 to 0.3 the work is the same. */
constexpr double WARM_UP_NOISE = 0.1;

static bool is_extended(const icai_call *call)
{
    return call->options->extended.integer;
}

static icai_scores score(icai_call *call, icai_signal *signal, icai_mat w, bool curvature)
{
    return icai_score(call, signal, w, (icai_request){ICAI_LOGCOSH, .curvature = curvature});
}

static icai_mat signs_of(icai_call *call, icai_mat w, const icai_scores *scores)
{
    return is_extended(call) ? icai_tail_signs(call, w, scores) : icai_filled(call, 1, w.rows, 1);
}

/* The gradient is E[psi(y) y'] - I, where psi is tanh y, or y +- tanh y. */
static icai_loss loss(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs)
{
    icai_loss result = {icai_dot(signs, scores->value) - icai_log_determinant(call, w),
                        icai_scale_rows_cols(call, signs, scores->cross, ICAI_NONE)};
    for (int64_t i = 0; i < w.rows; i++) {
        ICAI_AT(result.gradient, i, i) -= 1;
        result.value += !is_extended(call) ? LOG_PLAIN : signs.values[i] > 0 ? LOG_HEAVY : LOG_FLAT;
    }
    if (is_extended(call)) {
        result.value += icai_dot(w, w) / 2;
        icai_add(result.gradient, 1, icai_product_t(call, w, w));
    }
    return result;
}

static icai_mat hessian(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs)
{
    icai_mat h = icai_zeros(call, w.rows, w.rows);
    for (int64_t j = 0; j < w.rows; j++) {
        double variance = icai_dot(icai_row(w, j), icai_row(w, j));
        for (int64_t i = 0; i < w.rows; i++) {
            double curvature = scores->curvature.values ? ICAI_AT(scores->curvature, i, j)
                                                        : scores->derivative.values[i] * variance;
            ICAI_AT(h, i, j) = signs.values[i] * curvature + (is_extended(call) ? variance : 0);
        }
    }
    icai_make_pairs_positive(h, LEAST_CURVATURE);
    return h;
}

static icai_mat move(icai_call *call, icai_mat w, icai_mat step)
{
    return icai_plus(call, w, 1, icai_product(call, step, w));
}

icai_outcome icai_solve_infomax(icai_call *call, icai_signal *signal, icai_goal goal,
                                icai_solution *solution)
{
    static const icai_objective unmixings = {
        score, signs_of, loss, hessian, icai_divide_by_pairs, .move = move};
    icai_outcome outcome = ICAI_FOUND_SOURCES;
    /* Far from a solution, Fast ICA's steps gain more. */
    if (icai_is_approaching(solution)) {
        icai_goal warm_up = icai_loosened(goal, WARM_UP_NOISE / sqrt(signal->effective));
        warm_up.limit = (solution->iterations + goal.limit) / 2;
        outcome = icai_approach(call, (icai_contrast){ICAI_LOGCOSH, 1}, signal, warm_up, solution);
        solution->outputs.current = false;
    }
    if (outcome == ICAI_FOUND_SOURCES || !goal.on_sample)
        icai_minimise(call, &unmixings, signal, goal, solution);
    solution->tails = is_extended(call) ? 0 : 1;
    return outcome;
}

static icai_method choose_method(const icai_options *)
{
    return (icai_method){icai_solve_infomax, .tolerance = ICAI_DEFAULT_TOLERANCE,
                         .limit = ICAI_DEFAULT_LIMIT};
}

ica_status ica_infomax(ica_ctx *ctx, const ica_data *data, const ica_model *base, ica_model **out)
{
    return icai_make_rotation(ctx, "infomax", choose_method, data, base, out);
}
