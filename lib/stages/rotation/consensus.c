#include "stages/rotation/consensus.h"

#include "linalg/orthogonal.h"
#include "stages/rotation/gaussian.h"
#include "stages/rotation/search.h"
#include "stages/rotation/spectra.h"

#include <math.h>

/* As the studies of gene expression have it. */
constexpr int64_t DEFAULT_RUNS = 100;

/* On fixed rows, the optima of noise recur as sources do. So each run leaves out one row in this
 * many. More loses sources that live on a few rows: of 29 gene modules of S. aureus, a sixth finds
 * 28 or 29, a quarter 27 or 28, and a half 26. */
constexpr int64_t FOLDS = 6;

/* Rows are left out in about this many blocks, since the neighbours of an autocorrelated row would
 * stand in for it. */
constexpr int64_t BLOCKS = 1024;

/* Over sqrt(rows). On the same table, a third of it takes a third more steps to the same modules.
 */
constexpr double RUN_TOLERANCE = 0.15;

/* On a few dozen rows, a random start would meet that. */
constexpr double LOOSEST_TOLERANCE = 0.01;

/* Of 1 on all the rows. A direction that has lost more is left as it is. */
constexpr double LEAST_VARIANCE = 1e-4;

typedef struct outcome {
    double iterations, loss, residual, converged;
} outcome;

typedef struct running {
    const icai_method *method;
    const icai_signal *signal;
    icai_goal goal;
    double share;        /* of each run */
    icai_mat components; /* each run's in turn */
    outcome *outcomes;
    int *tails;
} running;

/* Takes the signal to one that is white on its own rows. */
static icai_mat whitener_of(icai_call *call, icai_signal *signal)
{
    icai_scores scores = icai_score(call, signal, icai_identity(call, signal->whitener.rows),
                                    (icai_request){.contrast = ICAI_VARIANCE});
    icai_eigen eigen = icai_eigen_of(call, scores.cross);
    for (int64_t i = icai_count_above(eigen.values, LEAST_VARIANCE); i < eigen.values.cols; i++)
        eigen.values.values[i] = 1;
    return icai_inverse_root(call, eigen);
}

static void run_once(icai_call *call, const void *shared, int64_t index)
{
    const running *job = shared;
    const icai_signal *all = job->signal;
    icai_rows rows = *all->part.rows;
    rows.seed = icai_random_bits(&call->random);
    rows.fold =
        (icai_fold){FOLDS, .seed = icai_random_bits(&call->random), .block = rows.total / BLOCKS};
    icai_signal signal =
        icai_signal_of((icai_part){&rows, all->part.rule, all->part.cluster}, all->center,
                       all->scale, all->whitener, all->effective * (FOLDS - 1) / FOLDS);
    icai_mat root = whitener_of(call, &signal);
    signal.whitener = icai_product(call, root, all->whitener);

    icai_solution run = icai_new_solution(call, root.rows);
    icai_solve_once(call, job->method, &signal, job->goal, job->share, &run);
    icai_assign(icai_row_range(job->components, index * root.rows, root.rows),
                icai_unit_rows(call, icai_product(call, run.w, root)));
    job->outcomes[index] = (outcome){(double)run.iterations, run.loss, run.residual, run.converged};
    job->tails[index] = run.tails;
}

static double median_of(icai_call *call, double *first, int64_t runs)
{
    icai_mat values = {first, 1, runs, 0, sizeof(outcome) / sizeof(double)};
    return ICAI_AT(values, 0, icai_descending_order(call, values)[runs / 2]);
}

/* 1 for each centre that the method cannot tell from noise. In a few directions of noise, some
 * always recur by chance. */
static icai_mat noise_among(icai_call *call, const icai_method *method, icai_signal signal,
                            icai_mat centers, double observations)
{
    if (!method->by_spectra) {
        icai_scores scores = icai_score(call, &signal, centers,
                                        (icai_request){ICAI_LOGCOSH, .against_signal = true});
        return icai_gaussian_like(call, &signal, centers, scores.value, observations);
    }
    /* A spectrum must differ from those of the directions that do not recur, too. */
    icai_mat all = icai_random_matrix(call, centers.cols, centers.cols);
    icai_mat rest = icai_row_range(all, centers.rows, all.rows - centers.rows);
    icai_assign(all,
                icai_unit_rows(call, icai_deflated(call, all, icai_orthonormal(call, centers))));
    icai_assign(rest, icai_orthonormal(call, rest));
    icai_assign(icai_row_range(all, 0, centers.rows), centers);
    return icai_same_spectrum(call, icai_autocorrelations(call, &signal, all), observations);
}

static icai_groups without_noise(icai_call *call, const running *job, icai_groups groups,
                                 double observations)
{
    if (groups.centers.rows == 0)
        return groups;
    icai_mat noise = noise_among(call, job->method, *job->signal, groups.centers, observations);
    int64_t *kept = ICAI_NEW(call, int64_t, groups.centers.rows), count = 0;
    for (int64_t g = 0; g < groups.centers.rows; g++)
        if (noise.values[g] == 0)
            kept[count++] = g;
    return icai_groups_in_order(call, groups, kept, count);
}

icai_consensus icai_consensus_of(icai_call *call, const icai_method *method,
                                 const icai_signal *signal, int64_t runs, double observations,
                                 double share)
{
    const icai_options *options = call->options;
    int64_t size = signal->whitener.rows;
    double tolerance =
        fmax(method->tolerance, fmin(LOOSEST_TOLERANCE, RUN_TOLERANCE / sqrt(signal->effective)));
    running job = {method,
                   signal,
                   {icai_real_or(&options->tol, tolerance),
                    .limit = icai_int_or(&options->max_iter, method->limit)},
                   share / (double)runs,
                   icai_zeros(call, runs * size, size),
                   ICAI_NEW(call, outcome, runs),
                   ICAI_NEW(call, int, runs)};
    icai_tasks tasks = icai_starts_on(signal, runs, share);
    tasks.run = run_once;
    tasks.job = &job;
    icai_run_tasks(call, &tasks);
    return (icai_consensus){
        without_noise(call, &job, icai_recurring_groups(call, job.components), observations),
        {.iterations = (int64_t)median_of(call, &job.outcomes->iterations, runs),
         .loss = median_of(call, &job.outcomes->loss, runs),
         .residual = median_of(call, &job.outcomes->residual, runs),
         .converged = median_of(call, &job.outcomes->converged, runs) > 0,
         .tails = job.tails[0]}};
}

icai_solution icai_solve_by_consensus(icai_call *call, const icai_method *method,
                                      icai_signal *signal, double observations, double share)
{
    if (call->options->initial_rotation.matrix.data)
        icai_fail(call, ICA_ERR_OPTION,
                  "option consensus takes random starts, so initial_rotation cannot be set");
    int64_t restarts = call->options->restarts.integer;
    icai_consensus found = icai_consensus_of(
        call, method, signal, restarts > 1 ? restarts : DEFAULT_RUNS, observations, share);
    icai_mat centers = found.groups.centers, span = icai_orthonormal(call, centers);
    *signal = icai_signal_of(signal->part, signal->center, signal->scale,
                             icai_product(call, span, signal->whitener), signal->effective);
    icai_solution solution = icai_new_solution(call, centers.rows);
    /* A method whose sources are uncorrelated gets the nearest such ones to the centres. */
    if (!method->orthogonal)
        icai_assign(solution.w, icai_product_t(call, centers, span));
    solution.iterations = found.median.iterations;
    solution.loss = found.median.loss;
    solution.residual = found.median.residual;
    solution.converged = found.median.converged;
    solution.tails = found.median.tails;
    solution.gaussian_like = icai_zeros(call, 1, centers.rows);
    solution.stability = found.groups.stability;
    solution.recurrence = found.groups.recurrence;
    if (centers.rows > 0)
        icai_update_output_stats(call, signal, &solution);
    return solution;
}
