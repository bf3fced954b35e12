/* Where the outputs stay dependent, as those of recordings, images and embeddings do, the contrast
 * has long flat valleys and many optima. Steps on all the rows creep along them. Steps on batches,
 * with momentum, go several times as far in a pass, and their noise shakes W out of poor optima
 * while the rate falls to 0. */
#include "stages/rotation/annealing.h"

#include "core/progress.h"
#include "core/ranks.h"
#include "linalg/orthogonal.h"
#include "pass/gather.h"
#include "stages/rotation/contrast.h"

#include <math.h>

/* Of a batch, for each component. On GPT-2's embeddings, 16 end 3% lower and 28 end 0.5% lower. */
constexpr int64_t ROWS_EACH = 40;

/* With fewer tiles in a batch, the algebra between the steps takes as long as they do. */
constexpr int64_t FEWEST_TILES = 4;

/* Over so few batches the noise cancels within the momentum's memory. With 65 rows for each
 * component, 5 end 1.8% lower on GPT-2's embeddings and 0.3% higher on MiniLM's; 3 end 1% lower. */
constexpr int64_t FEWEST_BATCHES = 4;

/* With fewer components or rows L-BFGS is quick, and fewer iterations leave no time to cool. */
enum { FEWEST_COMPONENTS = 12, FEWEST_ROWS = 8000, FEWEST_ITERATIONS = 8 };

/* On EEG, 120 steps take the same work in all, and end at worse optima. In 20 passes and 100 steps,
 * embeddings reach the contrast of 200 fixed-point steps. */
enum {
    FEWEST_STEPS = 200,
    STEPS_EACH = 7,
    FEWEST_PASSES = 4,
    ENOUGH_PASSES = 20,
    ENOUGH_STEPS = 100
};

/* On embeddings, 0.85 ends 1% lower and 0.95 ends 2% lower. */
constexpr double MOMENTUM = 0.9;

/* The first rate is this times a batch's rows for each component. On embeddings, 0.7 or 1.5 times
 * it ends 1% to 2% lower. */
constexpr double RATE_EACH_ROW = 0.125;

/* The more batches, the less their noise cancels. So the rate is at most this over their number,
 * down to a least; and it falls over a tenth of the steps for each, up to them all. On EEG in 18
 * batches, twice the rate over half the steps takes 1.6 times the work. */
constexpr double MOST_RATE_OF_ALL = 20;
constexpr double RATE_OF_MANY = 1.5;
constexpr double COOLING_EACH_BATCH = 0.1;

/* The tangent by which a step may turn any plane. icai_more_orthonormal() could mend twice this,
 * and from 0.6 to 0.9 the ends are alike. */
constexpr double LARGEST_TANGENT = 0.7;
enum { POWER_STEPS = 3 };

/* A batch's weight in the running mean of the tails, which leaves under half of its noise. */
constexpr double SMOOTHING = 0.3;

/* Tails under this, a third of a uniform source's, are within a batch's noise. They lean to the
 * majority's sign until the end; on EEG they otherwise hold W 4% from an optimum. */
constexpr double SLIGHT_TAILS = 0.02;

typedef struct annealer {
    icai_mat w; /* orthogonal to within a few per cent */
    icai_mat velocity;
    icai_mat tails; /* a running mean */
    icai_mat probe; /* near the plane that the last step turned most */
    double first_rate;
    int64_t taken;
} annealer;

bool icai_can_anneal(const icai_signal *signal, icai_goal goal, const icai_solution *solution)
{
    return !goal.never_anneal && solution->w.rows >= FEWEST_COMPONENTS &&
           (goal.on_sample || signal->effective >= FEWEST_ROWS) &&
           goal.limit - solution->iterations >= FEWEST_ITERATIONS;
}

/* Two threads share an even number of tiles evenly. */
static int64_t batches_of(const icai_signal *signal)
{
    int64_t rows = icai_max(ROWS_EACH * signal->whitener.rows, FEWEST_TILES * ICAI_TILE);
    rows = icai_round_up(rows, 2 * (int64_t)ICAI_TILE);
    return icai_max(FEWEST_BATCHES, (int64_t)ceil(signal->effective / (double)rows));
}

/* Nesterov's step. A pair's curvature is about the sum of its tails, and a rate over the reciprocal
 * of that would be unstable. Dividing by its root gains 0.5% on embeddings. */
static icai_mat step_of(icai_call *call, annealer *state, icai_mat gradient, double rate)
{
    int64_t count = gradient.rows;
    const double *tails = state->tails.values;
    double mean = 0;
    for (int64_t i = 0; i < count; i++)
        mean += 2 * fabs(tails[i]) / (double)count;
    icai_scale(state->velocity, MOMENTUM);
    icai_add(state->velocity, 1, gradient);
    icai_mat step = icai_plus(call, gradient, MOMENTUM, state->velocity);
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < count; j++) {
            double curvature = fabs(tails[i]) + fabs(tails[j]);
            double stable = 1 / (curvature > SLIGHT_TAILS ? curvature : SLIGHT_TAILS);
            double own = rate * sqrt(mean * stable);
            step.values[i * count + j] *= -2 * (own < stable ? own : stable);
        }
    return step;
}

/* By the power method, from where the last step left it. */
static double largest_tangent(icai_call *call, icai_mat step, icai_mat probe)
{
    double tangent = 0;
    for (int k = 0; k < POWER_STEPS; k++) {
        icai_mat image = icai_product(call, probe, step);
        tangent = icai_length(image);
        if (tangent > 0)
            icai_assign(probe, icai_scaled(call, image, 1 / tangent));
    }
    return tangent;
}

/* `heat` falls from 1 to 0. Returns the batch's loss before the step. */
static double take_step(icai_call *call, annealer *state, const icai_scores *scores, double heat)
{
    double share = fmax(SMOOTHING, 1 / (double)++state->taken);
    icai_scale(state->tails, 1 - share);
    icai_add(state->tails, share, icai_tails(call, state->w, scores));
    double majority = icai_sum(state->tails) / (double)state->w.rows;
    double bias = heat * fmax(-SLIGHT_TAILS, fmin(SLIGHT_TAILS, majority / 2));
    icai_loss loss = icai_loss_by(call, (icai_contrast){ICAI_LOGCOSH, 1}, scores,
                                  icai_signs_of(call, state->tails, bias));
    icai_mat step = step_of(call, state, loss.gradient, heat * state->first_rate);
    double tangent = largest_tangent(call, step, state->probe);
    if (tangent > LARGEST_TANGENT) {
        icai_scale(step, LARGEST_TANGENT / tangent);
        icai_scale(state->velocity, LARGEST_TANGENT / tangent);
    }
    icai_fill(icai_diagonal(step), 1);
    icai_assign(state->w, icai_more_orthonormal(call, icai_product(call, step, state->w)));
    return loss.value;
}

static int64_t passes_for(int64_t components, int64_t batches)
{
    int64_t wanted = icai_max(FEWEST_STEPS, STEPS_EACH * components) / batches;
    int64_t enough = icai_max(ENOUGH_PASSES, ENOUGH_STEPS / batches);
    return icai_min(icai_max(wanted, FEWEST_PASSES), enough);
}

static void run_passes(icai_call *call, icai_signal *dealt, int64_t batches, icai_goal goal,
                       icai_solution *solution)
{
    int64_t count = solution->w.rows;
    int64_t passes = icai_min(passes_for(count, batches), goal.limit - solution->iterations);
    double steps = (double)(passes * batches);
    double cooling = steps * fmin(1, COOLING_EACH_BATCH * (double)batches);
    annealer state = {solution->w, icai_zeros(call, count, count), icai_zeros(call, 1, count),
                      icai_unit_rows(call, icai_random_matrix(call, 1, count)),
                      .first_rate =
                          fmin(RATE_EACH_ROW * dealt->effective / (double)(batches * count),
                               fmax(RATE_OF_MANY, MOST_RATE_OF_ALL / (double)batches))};
    for (int64_t pass = 0; pass < passes; pass++) {
        double losses = 0;
        for (int64_t batch = 0; batch < batches; batch++) {
            icai_mark mark = icai_here(call);
            icai_scores scores =
                icai_score(call, dealt, state.w,
                           (icai_request){ICAI_LOGCOSH, .batch = batch, .batches = batches});
            losses +=
                take_step(call, &state, &scores, fmin(1, (steps - (double)state.taken) / cooling));
            icai_rewind(call, mark);
        }
        icai_report(call, ++solution->iterations, losses / (double)batches, solution->residual,
                    goal.tolerance);
    }
}

void icai_anneal(icai_call *call, const icai_signal *signal, icai_goal goal,
                 icai_solution *solution)
{
    icai_rows *all = signal->part.rows;
    goal.on_sample = false;
    if (!icai_can_anneal(signal, goal, solution) ||
        !icai_true_on_all_ranks(call, !all->read || icai_bulk_fits(call, icai_bytes_to_hold(all))))
        return;
    icai_mark mark = icai_here(call);
    int64_t batches = batches_of(signal);
    icai_rows held = icai_hold(call, all), rows = icai_deal(call, &held, batches);
    icai_signal dealt =
        icai_signal_of((icai_part){&rows, signal->part.rule, signal->part.cluster}, signal->center,
                       signal->scale, signal->whitener, signal->effective);
    icai_prepare_signal(call, &dealt, false);
    icai_fill_cache(call, &dealt);
    run_passes(call, &dealt, batches, goal, solution);
    icai_assign(solution->w, icai_orthonormal(call, solution->w));
    solution->annealed = true;
    solution->outputs.current = solution->converged = false;
    icai_rewind(call, mark);
}
