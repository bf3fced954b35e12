#include "stages/rotation/search.h"

#include "core/ranks.h"
#include "core/tasks.h"
#include "linalg/orthogonal.h"
#include "pass/gather.h"
#include "stages/rotation/gaussian.h"
#include "stages/rotation/skew.h"

#include <math.h>

/* The coarsest sample has this many rows for each component. A third as many take about the same
 * work on average, and three times as many a quarter more. */
enum { ROWS_EACH = 200 };

/* Of the coarsest sample. From 700 to 6000 the work is the same. */
enum { FEWEST_ROWS = 2048 };

/* A finer level has at least and at most this many times the rows of the one before. A least of
 * 1 or 6 takes a fifth more work; a most of 5 to 48 takes the same on average. */
enum { LEAST_STEP = 2, MOST_STEP = 16 };

/* Beside 1 on all the rows. Without rare bursts, it makes no difference from 1e-5 to 1e-2. */
constexpr double LEAST_SAMPLE_VARIANCE = 1e-4;

/* Over sqrt(rows): solving a sample much closer than its own noise gains nothing. 0.01 and 0.1
 * take 2% and 4% more work. */
constexpr double SAMPLE_NOISE = 0.03;

/* Of one start, to judge whether threads would pay: easy data takes 10, and recordings 100. */
constexpr double TYPICAL_PASSES = 30;

/* Runs the method once, from a random start if there is no other, and moves to the phase that its
 * outcome calls for. */
static void advance(icai_call *call, const icai_method *method, icai_signal *signal, icai_goal goal,
                    double share, icai_solution *solution)
{
    icai_mark mark = icai_here(call);
    if (solution->phase == ICAI_UNSTARTED) {
        int64_t count = solution->w.rows;
        icai_assign(solution->w, icai_orthonormal(call, icai_random_matrix(call, count, count)));
        solution->phase = ICAI_SEARCHING;
        icai_rewind(call, mark);
    }
    icai_outcome outcome = icai_run_method(call, method, signal, goal, share, solution);
    if (solution->phase == ICAI_GIVEN || solution->phase == ICAI_VERIFIED)
        return;
    solution->phase = outcome == ICAI_FOUND_SOURCES || !goal.on_sample ? ICAI_REFINING
                      : outcome == ICAI_DEPENDENT                      ? ICAI_ANNEALING
                                                                       : ICAI_SEARCHING;
    /* A caller who cuts the run short or fixes the tails wants the method alone. */
    if (solution->phase != ICAI_REFINING || solution->iterations >= goal.limit || solution->tails ||
        method->by_spectra)
        return;
    /* Over a hundred outputs that share a scale have no independent turn, and trying is dear. */
    if ((solution->shared_scale && solution->sampling_noise > 0) ||
        !icai_correct_by_skew(call, method, signal, goal, solution))
        solution->phase = ICAI_VERIFIED;
    icai_rewind(call, mark);
}

/* A coarser level of a signal, in memory; false if there should be none. */
static bool sample_signal(icai_call *call, const icai_signal *signal, icai_signal *coarse)
{
    /* A random direction among N sources differs from Gaussian as 1/N, which takes some N^2 rows to
     * see. For 160 sources, 4.5 N^2 takes twice the work of 1.5 N^2. */
    int64_t components = signal->whitener.rows;
    double wanted =
        (double)icai_max(FEWEST_ROWS, icai_max(ROWS_EACH, 3 * components / 2) * components);
    if (signal->effective < LEAST_STEP * wanted)
        return false;
    icai_rows *rows = ICAI_NEW(call, icai_rows, 1);
    *rows = *signal->part.rows;
    double effective = signal->effective;
    bool coarsest, fits;
    do {
        coarsest = effective < 2 * LEAST_STEP * MOST_STEP * wanted;
        int64_t step = coarsest ? (int64_t)(effective / wanted) : MOST_STEP;
        *rows = icai_sample(call, rows, step);
        effective /= (double)step;
        fits = icai_true_on_all_ranks(call, !rows->read ||
                                                icai_bulk_fits(call, icai_bytes_to_hold(rows)));
    } while (!coarsest && !fits);
    *rows = icai_hold(call, rows);
    icai_part part = {rows, signal->part.rule, signal->part.cluster};
    *coarse = icai_signal_of(part, signal->center, signal->scale, signal->whitener, effective);
    return true;
}

/* A sample is only nearly white, and the difference would swamp the contrast. Whitening it by the
 * symmetric root turns it least, so its solution needs no turning back. It cannot be done if rare
 * bursts carry some direction, and the sample has missed them. */
static bool whiten_sample(icai_call *call, icai_signal *sample)
{
    int64_t components = sample->whitener.rows;
    icai_scores scores = icai_score(call, sample, icai_identity(call, components),
                                    (icai_request){.contrast = ICAI_VARIANCE});
    icai_eigen eigen = icai_eigen_of(call, scores.cross);
    if (icai_count_above(eigen.values, LEAST_SAMPLE_VARIANCE) < components)
        return false;
    icai_remap_signal(call, sample, icai_inverse_root(call, eigen));
    return true;
}

static bool is_nearly_solved(const icai_solution *solution)
{
    return solution->phase == ICAI_REFINING || solution->phase == ICAI_VERIFIED;
}

/* Solves the coarser levels of a signal, but for those that cannot be whitened. Returns the share
 * of the progress that is left for the signal itself. */
static double solve_samples(icai_call *call, const icai_method *method, const icai_signal *signal,
                            icai_goal goal, double share, icai_solution *solution)
{
    icai_mark mark = icai_here(call);
    icai_signal coarse;
    if (solution->phase != ICAI_UNSTARTED || goal.limit <= 1 || method->unsampled ||
        !sample_signal(call, signal, &coarse))
        return share;
    double noise = SAMPLE_NOISE / sqrt(coarse.effective);
    icai_goal rough = {fmax(goal.tolerance, noise), goal.limit / 2, .on_sample = true,
                       .to_noise = goal.to_noise};
    double own = solve_samples(call, method, &coarse, rough, share / 2, solution);
    icai_prepare_signal(call, &coarse, is_nearly_solved(solution));
    if (whiten_sample(call, &coarse))
        advance(call, method, &coarse, rough, own, solution);
    icai_rewind(call, mark);
    return share / 2;
}

/* An output's stability is its mean absolute correlation with its best match in each other run. */
static icai_mat stability_of(icai_call *call, const icai_solution *runs, int64_t count,
                             int64_t best)
{
    icai_mat own = icai_unit_rows(call, runs[best].w), stability = icai_zeros(call, 1, own.rows);
    for (int64_t i = 0; i < count; i++) {
        icai_mark mark = icai_here(call);
        icai_mat correlations = icai_product_t(call, own, icai_unit_rows(call, runs[i].w));
        for (int64_t n = 0; i != best && n < own.rows; n++)
            stability.values[n] += icai_largest_magnitude(icai_row(correlations, n));
        icai_rewind(call, mark);
    }
    for (int64_t n = 0; n < own.rows; n++)
        stability.values[n] = fmin(1, stability.values[n] / (double)(count - 1));
    return stability;
}

void icai_solve_once(icai_call *call, const icai_method *method, icai_signal *signal,
                     icai_goal goal, double share, icai_solution *solution)
{
    share = solve_samples(call, method, signal, goal, share, solution);
    icai_prepare_signal(call, signal, is_nearly_solved(solution));
    advance(call, method, signal, goal, share, solution);
}

icai_tasks icai_starts_on(const icai_signal *signal, int64_t count, double share)
{
    const icai_rows *rows = signal->part.rows;
    double components = (double)signal->whitener.rows,
           values = (double)rows->count * (components + 1);
    return (icai_tasks){.count = count,
                        .share = share,
                        .work = TYPICAL_PASSES * values * (2 * components + 24),
                        .bytes = values * sizeof(float),
                        .calls_host = rows->read};
}

typedef struct restarting {
    const icai_method *method;
    const icai_signal *signal; /* whose cache is full, if it has one */
    icai_goal goal;
    double share; /* of each start */
    icai_solution *runs;
} restarting;

/* Each start is a whole fit, with samples of its own, as another seed would give. A shared sample
 * would lead them all to its own optima. */
static void run_start(icai_call *call, const void *shared, int64_t index)
{
    const restarting *job = shared;
    icai_signal signal = *job->signal;
    icai_rows rows = *signal.part.rows;
    rows.seed = icai_random_bits(&call->random);
    signal.part.rows = &rows;
    icai_solution *run = &job->runs[index];
    double share = solve_samples(call, job->method, &signal, job->goal, job->share, run);
    advance(call, job->method, &signal, job->goal, share, run);
}

static icai_solution best_of_starts(icai_call *call, const icai_method *method, icai_signal *signal,
                                    icai_goal goal, double share, int64_t starts)
{
    icai_solution *runs = ICAI_NEW(call, icai_solution, starts);
    for (int64_t i = 0; i < starts; i++)
        runs[i] = icai_new_solution(call, signal->whitener.rows);
    icai_prepare_signal(call, signal, false);
    icai_fill_cache(call, signal);
    icai_tasks tasks = icai_starts_on(signal, starts, share);
    tasks.run = run_start;
    tasks.job = &(restarting){method, signal, goal, share / (double)starts, runs};
    icai_run_tasks(call, &tasks);
    int64_t best = 0;
    for (int64_t i = 1; i < starts; i++)
        if (runs[i].converged != runs[best].converged ? runs[i].converged
                                                      : runs[i].loss < runs[best].loss)
            best = i;
    runs[best].stability = stability_of(call, runs, starts, best);
    return runs[best];
}

icai_solution icai_solve_signal(icai_call *call, const icai_method *method, icai_signal signal,
                                icai_mat start, int64_t limit, double share, double observations)
{
    int64_t starts = start.values ? 1 : call->options->restarts.integer;
    icai_goal goal = {icai_real_or(&call->options->tol, method->tolerance), .limit = limit,
                      .to_noise = call->options->tol.automatic};
    icai_solution solution = icai_new_solution(call, signal.whitener.rows);
    icai_mat stability = starts > 1 ? icai_zeros(call, 1, solution.w.rows) : ICAI_NONE;
    icai_mat gaussian_like = icai_zeros(call, 1, solution.w.rows);
    icai_mark mark = icai_here(call);
    if (start.values) {
        icai_assign(solution.w, start);
        solution.phase = ICAI_GIVEN;
    }
    if (starts > 1) {
        icai_copy_solution(&solution, best_of_starts(call, method, &signal, goal, share, starts));
        icai_assign(stability, solution.stability);
    } else {
        icai_solve_once(call, method, &signal, goal, share, &solution);
    }
    icai_update_output_stats(call, &signal, &solution);
    icai_assign(gaussian_like, icai_undetermined(call, method, &signal, &solution, observations));
    icai_rewind(call, mark);
    solution.gaussian_like = gaussian_like;
    solution.stability = stability;
    return solution;
}
