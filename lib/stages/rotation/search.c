#include "stages/rotation/search.h"

#include "core/ranks.h"
#include "linalg/orthogonal.h"
#include "pass/column_stats.h"
#include "pass/gather.h"
#include "stages/rotation/skew.h"

#include <math.h>

/* The coarsest sample has this many rows for each component. A third as many take about the same
 * work on average, and three times as many a quarter more. */
enum { ROWS_EACH = 200 };

/* Optima that only a small sample has make steady components look unstable. On EEG, stability is
 * 0.94 at 200 rows each, 0.99 at this, and 1.00 at 3000 for 2.8 times the work. */
enum { ROWS_EACH_FOR_RESTARTS = 1000 };

/* Of the coarsest sample. From 700 to 6000 the work is the same. */
enum { FEWEST_ROWS = 2048 };

/* Starts where a few rows carry an output. On Cauchy sources, 1 to 12 reach the same optimum. */
enum { STARTS_IF_ROUGH = 4 };

/* A finer level has at least and at most this many times the rows of the one before. A least of
 * 1 or 6 takes a fifth more work; a most of 5 to 48 takes the same on average. */
enum { LEAST_STEP = 2, MOST_STEP = 16 };

/* Beside 1 on all the rows. Without rare bursts, it makes no difference from 1e-5 to 1e-2. */
constexpr double LEAST_SAMPLE_VARIANCE = 1e-4;

/* Over sqrt(rows): solving a sample much closer than its own noise gains nothing. 0.01 and 0.1
 * take 2% and 4% more work. */
constexpr double SAMPLE_NOISE = 0.03;

typedef struct search {
    const icai_method *method;
    int64_t starts;

    icai_solution *solution;
    icai_mat stability;
} search;

/* Runs the method once, and moves to the phase that its outcome calls for. */
static void advance(icai_call *call, const search *job, icai_signal *signal, icai_goal goal,
                    double share, icai_solution *solution)
{
    icai_outcome outcome = icai_run_method(call, job->method, signal, goal, share, solution);
    if (solution->phase == ICAI_GIVEN || solution->phase == ICAI_VERIFIED)
        return;
    solution->phase =
        outcome == ICAI_STILL_GAUSSIAN && goal.on_sample ? ICAI_SEARCHING : ICAI_REFINING;
    /* A caller who cuts the run short or fixes the tails wants the method alone. */
    if (solution->phase == ICAI_SEARCHING || solution->iterations >= goal.limit || solution->tails)
        return;
    icai_mark mark = icai_here(call);
    if (!icai_correct_by_skew(call, job->method, signal, goal, solution))
        solution->phase = ICAI_VERIFIED;
    icai_rewind(call, mark);
}

/* An output's stability is its mean absolute correlation with its best match in each other run. */
static void compare_runs(icai_call *call, const icai_solution *runs, int64_t count, int64_t best,
                         icai_mat stability)
{
    icai_mat own = icai_unit_rows(call, runs[best].w);
    for (int64_t i = 0; i < count; i++) {
        icai_mark mark = icai_here(call);
        icai_mat correlations = icai_product_t(call, own, icai_unit_rows(call, runs[i].w));
        for (int64_t n = 0; i != best && n < own.rows; n++)
            stability.values[n] += icai_largest_magnitude(icai_row(correlations, n));
        icai_rewind(call, mark);
    }
    for (int64_t n = 0; n < own.rows; n++)
        stability.values[n] = fmin(1, stability.values[n] / (double)(count - 1));
}

/* Where a few rows carry an output, they can make false optima among themselves. */
static bool is_rough(icai_call *call, icai_signal *signal, icai_solution *solution)
{
    icai_update_output_stats(call, signal, solution);
    return icai_is_dominated(icai_largest_magnitude(solution->outputs.fourth), signal->effective);
}

static void run_starts(icai_call *call, const search *job, icai_signal *signal, icai_goal goal,
                       double share)
{
    int64_t components = job->solution->w.rows, starts = job->starts, best = 0;
    icai_solution *runs = ICAI_NEW(call, icai_solution, icai_max(starts, STARTS_IF_ROUGH));

    for (int64_t i = 0; i < starts; i++) {
        runs[i] = icai_new_solution(call, components);
        runs[i].phase = ICAI_SEARCHING;
        icai_mark mark = icai_here(call);
        icai_assign(runs[i].w,
                    icai_orthonormal(call, icai_random_matrix(call, components, components)));
        advance(call, job, signal, goal, i < job->starts ? share / (double)job->starts : 0,
                &runs[i]);
        if (starts == 1 && runs[i].converged && is_rough(call, signal, &runs[i]))
            starts = STARTS_IF_ROUGH;
        icai_rewind(call, mark);
        if (runs[i].converged != runs[best].converged ? runs[i].converged
                                                      : runs[i].loss < runs[best].loss)
            best = i;
    }
    icai_copy_solution(job->solution, runs[best]);
    if (job->starts > 1)
        compare_runs(call, runs, starts, best, job->stability);
}

/* A coarser level of a signal, in memory; false if there should be none. */
static bool sample_signal(icai_call *call, const search *job, const icai_signal *signal,
                          icai_signal *coarse)
{
    int64_t each = job->starts > 1 ? ROWS_EACH_FOR_RESTARTS : ROWS_EACH;
    /* A random direction among N sources differs from Gaussian as 1/N, which takes some N^2 rows to
     * see. For 160 sources, 4.5 N^2 takes twice the work of 1.5 N^2. */
    int64_t components = signal->whitener.rows;
    double wanted = (double)icai_max(FEWEST_ROWS, icai_max(each, 3 * components / 2) * components);
    if (job->method->unsampled || signal->effective < LEAST_STEP * wanted)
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

/* Solves the coarser levels of a signal and, unless it is a sample that cannot be whitened, the
 * signal itself. */
static void solve_levels(icai_call *call, const search *job, icai_signal signal, icai_goal goal,
                         double share)
{
    icai_solution *solution = job->solution;
    icai_mark mark = icai_here(call);
    icai_signal coarse;
    if (solution->phase == ICAI_UNSTARTED && goal.limit > 1 &&
        sample_signal(call, job, &signal, &coarse)) {
        double noise = SAMPLE_NOISE / sqrt(coarse.effective);
        icai_goal rough = {fmax(goal.tolerance, noise), goal.limit / 2, .on_sample = true};
        share /= 2;
        solve_levels(call, job, coarse, rough, share);
    }
    icai_rewind(call, mark);
    icai_prepare_signal(call, &signal,
                        solution->phase == ICAI_REFINING || solution->phase == ICAI_VERIFIED);
    if (!goal.on_sample || whiten_sample(call, &signal)) {
        if (solution->phase == ICAI_UNSTARTED)
            run_starts(call, job, &signal, goal, share);
        else
            advance(call, job, &signal, goal, share, solution);
    }
    if (!goal.on_sample)
        icai_update_output_stats(call, &signal, solution);
    icai_rewind(call, mark);
}

icai_solution icai_solve_signal(icai_call *call, const icai_method *method, icai_signal signal,
                                icai_mat start, int64_t limit, double share)
{
    int64_t components = signal.whitener.rows;
    icai_solution solution = icai_new_solution(call, components);
    search job = {method, start.values ? 1 : call->options->restarts.integer, &solution,
                  icai_zeros(call, 1, components)};
    if (start.values) {
        icai_assign(solution.w, start);
        solution.phase = ICAI_GIVEN;
    }
    icai_goal goal = {icai_real_or(&call->options->tol, method->tolerance), .limit = limit};
    solve_levels(call, &job, signal, goal, share);
    solution.stability = job.starts > 1 ? job.stability : ICAI_NONE;
    return solution;
}
