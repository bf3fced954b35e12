#include "stages/rotation/solver.h"

#include "core/progress.h"
#include "core/ranks.h"
#include "linalg/orthogonal.h"
#include "pass/survey.h"
#include "stages/rotation/skew.h"

#include <math.h>

/* The coarsest sample has this many rows for each component. Restarts get more, since optima that
 * only a small sample has would make steady components look unstable. */
enum { ROWS_EACH = 200, ROWS_EACH_FOR_RESTARTS = 1000, FEWEST_ROWS = 2048 };

enum { STARTS_IF_ROUGH = 4 };

/* A finer level has at least and at most this many times the rows of the one before. */
enum { LEAST_STEP = 2, MOST_STEP = 16 };

icai_solution icai_new_solution(icai_call *call, int64_t components)
{
    return (icai_solution){.w = icai_identity(call, components),
                           .logcosh = icai_zeros(call, 1, components),
                           .fourth = icai_zeros(call, 1, components)};
}

void icai_describe_from(icai_solution *solution, const icai_scores *scores)
{
    icai_assign(solution->logcosh, scores->value);
    icai_assign(solution->fourth, scores->fourth);
    solution->described = true;
}

void icai_describe(icai_call *call, icai_signal *signal, icai_solution *solution)
{
    if (solution->described)
        return;
    icai_scores scores = icai_score(call, signal, icai_unit_rows(call, solution->w),
                                    (icai_request){ICAI_LOGCOSH, .against_signal = true});
    icai_describe_from(solution, &scores);
}

void icai_run_method(icai_call *call, const icai_method *method, icai_signal *signal,
                     icai_goal goal, double share, icai_solution *solution)
{
    icai_mark mark = icai_here(call);
    icai_begin_run(call, share);
    solution->described = solution->converged = solution->lost = false;
    method->solve(call, signal, goal, solution);
    icai_rewind(call, mark);
}

typedef struct search {
    const icai_method *method;
    int64_t starts;
    bool started; /* by the caller */
    icai_solution *solution;
    icai_mat stability;
} search;

static void run(icai_call *call, const search *job, icai_signal *signal, icai_goal goal,
                double share, icai_solution *solution)
{
    icai_run_method(call, job->method, signal, goal, share, solution);
    /* A caller who gives a start, cuts the run short or fixes the tails wants the method alone. */
    bool alone = job->started || solution->iterations >= goal.limit || solution->tails;
    if (alone || solution->vetted || (solution->lost && goal.coarse))
        return;
    icai_mark mark = icai_here(call);
    solution->vetted = !icai_mend_by_skew(call, job->method, signal, goal, solution);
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

void icai_adopt(icai_solution *to, icai_solution from)
{
    icai_assign(to->w, from.w);
    icai_assign(to->logcosh, from.logcosh);
    icai_assign(to->fourth, from.fourth);
    from.w = to->w;
    from.logcosh = to->logcosh;
    from.fourth = to->fourth;
    *to = from;
}

/* Where a few rows carry an output, they can make false optima among themselves. */
static bool is_rough(icai_call *call, icai_signal *signal, icai_solution *solution)
{
    icai_describe(call, signal, solution);
    return icai_is_dominated(icai_largest_magnitude(solution->fourth), signal->effective);
}

static void run_starts(icai_call *call, const search *job, icai_signal *signal, icai_goal goal,
                       double share)
{
    int64_t components = job->solution->w.rows, starts = job->starts, best = 0;
    icai_solution *runs = ICAI_NEW(call, icai_solution, icai_max(starts, STARTS_IF_ROUGH));
    goal.searching = true;
    for (int64_t i = 0; i < starts; i++) {
        runs[i] = icai_new_solution(call, components);
        icai_mark mark = icai_here(call);
        icai_assign(runs[i].w,
                    icai_orthonormal(call, icai_random_matrix(call, components, components)));
        run(call, job, signal, goal, i < job->starts ? share / (double)job->starts : 0, &runs[i]);
        if (starts == 1 && runs[i].converged && is_rough(call, signal, &runs[i]))
            starts = STARTS_IF_ROUGH;
        icai_rewind(call, mark);
        if (runs[i].converged != runs[best].converged ? runs[i].converged
                                                      : runs[i].loss < runs[best].loss)
            best = i;
    }
    icai_adopt(job->solution, runs[best]);
    if (job->starts > 1)
        compare_runs(call, runs, starts, best, job->stability);
}

/* A coarser level of a signal, in memory; false if there should be none. */
static bool sample_signal(icai_call *call, const search *job, const icai_signal *signal,
                          icai_signal *coarse)
{
    int64_t each = job->starts > 1 ? ROWS_EACH_FOR_RESTARTS : ROWS_EACH;
    /* A random direction among N sources differs from Gaussian as 1/N, which takes some N^2 rows to
     * see. */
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
    if (icai_count_above(eigen.values, 1e-4) < components)
        return false;
    icai_remap_signal(call, sample, icai_inverse_root(call, eigen));
    return true;
}

/* Solves the coarser levels of a signal and, unless it is a sample that cannot be whitened, the
 * signal itself. Returns whether the solution now holds anything. */
static bool solve_levels(icai_call *call, const search *job, icai_signal signal, bool is_sample,
                         icai_goal goal, double share)
{
    icai_mark mark = icai_here(call);
    icai_signal coarse;
    bool started = job->started;
    if (!started && goal.limit > 1 && sample_signal(call, job, &signal, &coarse)) {
        /* Solving a sample much closer than its own noise gains nothing. */
        double noise = 0.03 / sqrt(coarse.effective);
        icai_goal rough = {fmax(goal.tolerance, noise), goal.limit / 2, .coarse = true};
        share /= 2;
        started = solve_levels(call, job, coarse, true, rough, share);
    }
    icai_rewind(call, mark);
    icai_prepare_signal(call, &signal, started && !job->started && !job->solution->lost);
    goal.searching = job->solution->lost;
    if (!is_sample || whiten_sample(call, &signal)) {
        if (started)
            run(call, job, &signal, goal, share, job->solution);
        else
            run_starts(call, job, &signal, goal, share);
        started = true;
    }
    if (!is_sample)
        icai_describe(call, &signal, job->solution);
    icai_rewind(call, mark);
    return started;
}

icai_solution icai_solve_signal(icai_call *call, const icai_method *method, icai_signal signal,
                                icai_mat start, int64_t limit, double share)
{
    int64_t components = signal.whitener.rows;
    icai_solution solution = icai_new_solution(call, components);
    search job = {method, start.values ? 1 : call->options->restarts.integer, start.values,
                  &solution, icai_zeros(call, 1, components)};
    if (start.values)
        icai_assign(solution.w, start);
    icai_goal goal = {icai_real_or(&call->options->tol, method->tolerance), .limit = limit};
    solve_levels(call, &job, signal, false, goal, share);
    solution.stability = job.starts > 1 ? job.stability : ICAI_NONE;
    return solution;
}
