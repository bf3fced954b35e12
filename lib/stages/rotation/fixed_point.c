#include "stages/rotation/fixed_point.h"

#include "core/progress.h"
#include "linalg/orthogonal.h"

#include <math.h>

/* Steps have stalled when one gains under this share of the loss, and fails to halve the
 * residual. On recordings a third of it takes 6% more work, and three times it 3% less. */
constexpr double STALLED = 0.005;

/* Steps to wait while outputs wander among many sources, gaining nothing. For 192 sources, 10
 * takes 1.6 times the work and 90 the same; up to 128 it makes no difference. */
enum { MOST_SEARCH_STEPS = 30 };

/* An output has found its source when the cosine of its next step is above this. From 0.7 to
 * 0.97 the mean work is within 5%. */
constexpr double SETTLED = 0.9;

/* With fewer outputs than this, the passes are too short to be worth narrowing. It saves nothing
 * at 24 or 48 sources, 6% of the work at 64 and 10% at 128. */
enum { LEAST_TO_NARROW = 48 };

/* The share of the residual that a stalled step leaves. 0.17 does the same; 0.9 works 6% more. */
constexpr double STALLED_RESIDUAL = 0.5;

/* Few sources are found sooner. From 0 to 12 the work is the same, or within a tenth where some
 * sources are Gaussian. */
constexpr int64_t FEWEST_SEARCH_STEPS = 4;

/* Narrowing ends when one output in this many is left. From 5 to 48 the mean work is the same. */
constexpr int64_t NARROWEST = 16;

/* At a steady rate the next residual is residual^2 / before, which is trusted once a step leaves
 * under this share. From 0.07 to 0.6 the work is the same. */
constexpr double FAST_CONVERGENCE = 0.2;

/* An update this short is rounding, and has no direction. */
constexpr double LEAST_UPDATE = 1e-12;

/* E[g(y) y'] - diag E[g'(y)], whose rows are the outputs' next directions. */
static icai_mat update_of(const icai_scores *scores)
{
    icai_add(icai_diagonal(scores->cross), -1, scores->derivative);
    return scores->cross;
}

bool icai_take_symmetric_step(icai_call *call, const icai_scores *scores, icai_mat w)
{
    icai_mat update = update_of(scores);
    if (icai_largest_magnitude(update) < LEAST_UPDATE)
        return false;
    icai_assign(w, icai_orthonormal(call, icai_product(call, update, w)));
    return true;
}

/* Outputs that look Gaussian find their sources a few at a time. Those that have are set aside, so
 * the passes narrow as the search goes on. Returns the number of steps. */
static int64_t narrow_down(icai_call *call, icai_contrast g, icai_signal *signal, icai_goal goal,
                           icai_solution *solution)
{
    icai_mat searching = solution->w;
    int64_t taken = 0;
    for (; taken < MOST_SEARCH_STEPS && NARROWEST * searching.rows > solution->w.rows &&
           solution->iterations + 1 < goal.limit;
         taken++) {
        icai_mark mark = icai_here(call);
        icai_scores scores = icai_score_by(call, g, signal, searching, (icai_request){});
        icai_mat update = update_of(&scores), unsettled = icai_zeros(call, 1, searching.rows);
        for (int64_t i = 0; i < searching.rows; i++)
            unsettled.values[i] =
                fabs(ICAI_AT(update, i, i)) < SETTLED * icai_length(icai_row(update, i));
        const int64_t *unsettled_first = icai_descending_order(call, unsettled);
        icai_mat moved = icai_product(call, icai_orthonormal(call, update), searching);
        icai_assign(searching, icai_rows_in_order(call, moved, unsettled_first, moved.rows));
        searching.rows = (int64_t)icai_sum(unsettled);
        icai_report(call, ++solution->iterations, solution->loss, solution->residual,
                    goal.tolerance);
        icai_rewind(call, mark);
    }
    return taken;
}

/* On a sample, a step that is sure to end within the tolerance is not worth measuring. */
static bool is_last_step(icai_goal goal, double before, double residual)
{
    return goal.on_sample && residual < FAST_CONVERGENCE * before &&
           residual * residual < goal.tolerance * before;
}

icai_outcome icai_iterate_symmetric(icai_call *call, icai_contrast g, icai_signal *signal,
                                    icai_goal goal, bool stop_on_stall, icai_solution *solution)
{
    for (int64_t taken = 0;; taken++, solution->iterations++) {
        icai_mark mark = icai_here(call);
        icai_scores scores = icai_score_by(call, g, signal, solution->w, (icai_request){});
        icai_loss loss =
            icai_loss_by(call, g, &scores, icai_tail_signs(call, solution->w, &scores));
        double gain = taken > 0 ? solution->loss - loss.value : 0;
        double residual = icai_largest_magnitude(loss.gradient);
        bool stalled = taken > 1 && gain < STALLED * fabs(loss.value) &&
                       residual > STALLED_RESIDUAL * solution->residual;
        bool last = taken > 0 && is_last_step(goal, solution->residual, residual);

        bool gaussian = icai_look_gaussian(g, &scores, signal->effective);
        icai_outcome outcome = gaussian ? ICAI_STILL_GAUSSIAN : ICAI_FOUND_SOURCES;
        if (gaussian)
            stalled =
                taken >= icai_min(MOST_SEARCH_STEPS, FEWEST_SEARCH_STEPS + solution->w.rows / 2);
        solution->loss = loss.value;
        icai_keep_residuals(solution, loss.gradient);
        solution->converged =
            icai_has_converged(call, signal, residual, scores.noise, goal.tolerance);
        if (icai_is_plain_logcosh(g))
            icai_keep_output_stats(solution, &scores);
        icai_report(call, solution->iterations, solution->loss, residual, goal.tolerance);
        if (solution->converged || solution->iterations >= goal.limit ||
            (stalled && (stop_on_stall || (goal.on_sample && taken >= MOST_SEARCH_STEPS))))
            return outcome;
        if (!icai_take_symmetric_step(call, &scores, solution->w))
            return outcome;
        icai_rewind(call, mark);
        if (last && !gaussian) {
            solution->iterations++;
            solution->converged = true;
            return outcome;
        }
        if (stop_on_stall && gaussian && taken < 2 && solution->w.rows >= LEAST_TO_NARROW)
            taken += narrow_down(call, g, signal, goal, solution);
    }
}

/* One vector, kept orthogonal to the earlier ones. */
static void deflate(icai_call *call, icai_signal *signal, icai_goal goal, icai_mat earlier,
                    icai_solution *one)
{
    icai_contrast g = icai_chosen_contrast(call);
    icai_assign(one->w, icai_unit_rows(call, icai_deflated(call, one->w, earlier)));
    for (;; one->iterations++) {
        icai_mark mark = icai_here(call);
        icai_scores scores =
            icai_score_by(call, g, signal, one->w, (icai_request){.against_signal = true});
        icai_mat update = icai_deflated(
            call, icai_plus(call, scores.cross, -scores.derivative.values[0], one->w), earlier);
        one->loss = -fabs(scores.value.values[0] - icai_gaussian_value(g));
        one->residual = icai_length(icai_plus(call, update, -icai_dot(update, one->w), one->w));
        one->converged =
            icai_has_converged(call, signal, one->residual, scores.noise, goal.tolerance);
        icai_report(call, one->iterations, one->loss, one->residual, goal.tolerance);
        bool last = earlier.rows + 1 == earlier.cols;
        one->converged |= last;
        if (one->converged || one->iterations >= goal.limit || icai_length(update) < LEAST_UPDATE)
            return;
        icai_assign(one->w, icai_unit_rows(call, update));
        icai_rewind(call, mark);
    }
}

icai_outcome icai_solve_by_deflation(icai_call *call, icai_signal *signal, icai_goal goal,
                                     icai_solution *solution)
{
    int64_t already = solution->iterations;
    if (goal.on_sample)
        goal.limit = icai_min(goal.limit, already + MOST_SEARCH_STEPS);
    ica_type precision = signal->precision;
    solution->loss = solution->residual = 0;
    solution->converged = true;
    for (int64_t n = 0; n < solution->w.rows; n++) {
        icai_mark mark = icai_here(call);
        icai_solution one = {.w = icai_row(solution->w, n), .iterations = already};
        signal->precision = precision;
        icai_begin_run(call, 0);
        deflate(call, signal, goal, icai_row_range(solution->w, 0, n), &one);
        solution->loss += one.loss;
        solution->iterations = icai_max(solution->iterations, one.iterations);
        solution->residuals.values[n] = one.residual;
        solution->residual = fmax(solution->residual, one.residual);
        solution->converged &= one.converged;
        icai_rewind(call, mark);
    }
    return ICAI_FOUND_SOURCES;
}
