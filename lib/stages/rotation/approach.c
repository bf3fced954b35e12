#include "stages/rotation/approach.h"

#include "core/progress.h"
#include "stages/rotation/annealing.h"
#include "stages/rotation/fixed_point.h"

/* Outputs share a scale if g'(y_i) falls by this much with the others' summed squares. Embeddings
 * and image patches have 1 to 25. A random mixture of Laplace sources has 0.5, and EEG 0.4. */
constexpr double LEAST_SHARED_SCALE = 0.8;

/* That is about four times the contrast of a random start, which tells whether to measure it. */
constexpr double LEAST_FIRST_CONTRAST = LEAST_SHARED_SCALE / 4;

/* Mixtures of 128 sparse sources have as much, but the second step leaves under 0.87 of it. Of an
 * embedding's it leaves over 0.94. */
constexpr double SHARED_SCALE_LEFT = 0.9;

/* Up to so many outputs the steps soon stall or converge, which tells better: a few sparse sources
 * can seem to share a scale. */
constexpr int64_t MOST_TO_WAIT_FOR = 64;

/* Times the variance that chance gives to the covariances of g'(y_i) and y_j^2. Where the steps
 * stall, independent sources have 0.8 to 2, and EEG 6 to 12. */
constexpr double BEYOND_CHANCE = 3;

/* Of g'(y): 0.098 for a Gaussian y, and never above a quarter. */
constexpr double DERIVATIVE_VARIANCE = 0.1;

/* Bounds on the outputs' mean fourth moment, the second as a share of the rows. Mixtures of 0/1
 * sources have up to 3.3. In those of Cauchy sources a few rows hold it all, and L-BFGS alone takes
 * under half the work. */
constexpr double LEAST_FOURTH = 4;
constexpr double MOST_FOURTH_SHARE = 0.03;

/* With a residual under this, L-BFGS needs few steps. Dependent outputs stall at 3e-3 or more. */
constexpr double NEARLY_SOLVED = 1e-3;

/* Those covariances, with 0 on the diagonal. */
static icai_mat dependence_of(const icai_scores *scores)
{
    icai_mat covariances = scores->curvature;
    for (int64_t j = 0; j < covariances.cols; j++)
        icai_add(icai_col(covariances, j), -1, scores->derivative);
    icai_fill(icai_diagonal(covariances), 0);
    return covariances;
}

/* Takes up to three fixed-point steps. Where the outputs share a scale that no rotation removes,
 * thirty more would go by before the steps stalled. */
static bool keeps_shared_scale(icai_call *call, icai_contrast g, icai_signal *signal,
                               icai_goal goal, icai_solution *solution)
{
    double before = 0;
    for (int taken = 0;; taken++) {
        icai_mark mark = icai_here(call);
        icai_scores scores =
            icai_score_by(call, g, signal, solution->w, (icai_request){.curvature = taken > 0});
        icai_loss loss =
            icai_loss_by(call, g, &scores, icai_tail_signs(call, solution->w, &scores));
        solution->loss = loss.value;
        icai_keep_residuals(solution, loss.gradient);
        icai_report(call, solution->iterations, loss.value, solution->residual, goal.tolerance);
        double shared =
            taken > 0 ? -icai_sum(dependence_of(&scores)) / (double)solution->w.rows : 0;
        bool possible = taken > 0
                            ? shared > LEAST_SHARED_SCALE && shared > SHARED_SCALE_LEFT * before
                            : -loss.value > LEAST_FIRST_CONTRAST;
        solution->iterations += icai_take_symmetric_step(call, &scores, solution->w);
        icai_rewind(call, mark);
        if (!possible || taken == 2)
            return possible;
        before = shared;
    }
}

/* Steps also stall among Gaussian sources, and at the flat mixtures of 0/1 sources that skew.h
 * mends. Annealing would gain nothing there. */
static bool are_dependent(icai_call *call, icai_contrast g, icai_signal *signal, icai_mat w)
{
    icai_scores scores = icai_score_by(call, g, signal, w, (icai_request){.curvature = true});
    icai_mat covariances = dependence_of(&scores);
    double found = 0;
    for (int64_t j = 0; j < w.rows; j++)
        found +=
            icai_dot(icai_col(covariances, j), icai_col(covariances, j)) / scores.fourth.values[j];
    double chance = (double)(w.rows * (w.rows - 1)) * DERIVATIVE_VARIANCE / signal->effective;
    double fourth = icai_sum(scores.fourth) / (double)w.rows;
    return found > BEYOND_CHANCE * chance && fourth > LEAST_FOURTH &&
           fourth < MOST_FOURTH_SHARE * signal->effective;
}

icai_outcome icai_approach(icai_call *call, icai_contrast g, icai_signal *signal, icai_goal goal,
                           icai_solution *solution)
{
    bool suited = icai_is_plain_logcosh(g) && icai_can_anneal(signal, goal, solution);
    bool searching = solution->phase == ICAI_SEARCHING;
    if (searching && suited && solution->w.rows > MOST_TO_WAIT_FOR)
        solution->shared_scale = keeps_shared_scale(call, g, signal, goal, solution);
    if (searching && !solution->shared_scale) {
        icai_outcome outcome = icai_iterate_symmetric(call, g, signal, goal, true, solution);
        if (!suited || solution->converged || (outcome == ICAI_STILL_GAUSSIAN && goal.on_sample) ||
            solution->residual < NEARLY_SOLVED || !are_dependent(call, g, signal, solution->w))
            return outcome;
    }
    if (searching && goal.on_sample)
        return ICAI_DEPENDENT;
    icai_anneal(call, signal, goal, solution);
    return ICAI_FOUND_SOURCES;
}
