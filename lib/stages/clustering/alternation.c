#include "stages/clustering/alternation.h"

#include "core/progress.h"
#include "stages/clustering/momentum.h"

#include <math.h>

/* A cluster with no more of the weight than this keeps its previous fit. */
constexpr double EMPTY = 1e-10;

/* Twenty halvings, after which the step is taken even if the objective rises. */
constexpr double SHORTEST_STEP = 1e-6;

/* Keeps the change finite for a cluster of equal rows; the whole data's variance is about 1. */
constexpr double LEAST_VARIANCE = 1e-12;

/* A relative rise under this, some 4500 roundings, may come from the sums alone. */
constexpr double OBJECTIVE_ROUNDING = 1e-12;

/* A likelihood has directions that the rows hardly determine, and creeps along them. It stops when
 * a step is this share of the sums' sampling error, 1 / sqrt(rows). On 731 rows, runs to one
 * optimum then end within a few nats of each other. */
constexpr double SHARE_OF_SAMPLING_ERROR = 0.03;

/* Where the clusters are plain a likelihood does not creep, and a few more steps make its answer
 * independent of the start. A step is slow if it leaves more than this share of the residual; the
 * gate of perfectly parted clusters leaves exp(-1/2). The first after momentum may be slow anyway.
 */
constexpr double SLOW = 0.8;
enum { MOST_SLOW_STEPS = 2 };

icai_cluster_goal icai_goal_for(const icai_call *call, const icai_clusterer *self,
                                const icai_cluster_run *run)
{
    double rows = fmin(run->clusters.rows, self->stats->observations);
    const icai_setting *tolerance = &call->options->cluster_tol;
    return (icai_cluster_goal){self->has_gate && tolerance->automatic
                                   ? SHARE_OF_SAMPLING_ERROR / sqrt(rows)
                                   : tolerance->real,
                               call->options->cluster_max_iter.integer, tolerance->real};
}

icai_rule icai_rule_from(const icai_clusterer *self, int64_t count, const icai_quadric *costs)
{
    return (icai_rule){count, costs, self->spec.scale, self->spec.fuzzifier};
}

static icai_partition partition_of(icai_call *call, const icai_clusterer *self, int64_t count,
                                   icai_cluster_fit fitted)
{
    icai_rule *rule = ICAI_NEW(call, icai_rule, 1);
    *rule = icai_rule_from(self, count, fitted.costs);
    return (icai_partition){rule, .gate = fitted.gate};
}

icai_partition icai_next_partition(icai_call *call, const icai_clusterer *self,
                                   const icai_clusters *clusters)
{
    return partition_of(call, self, clusters->count, self->fit(call, self, clusters));
}

/* Each begins as all the rows. */
static icai_clusters new_clusters(icai_call *call, const icai_clusterer *self, int64_t count,
                                  double rows)
{
    const icai_column_stats *stats = self->stats;
    icai_mat sizes = icai_scale_rows_cols(call, ICAI_NONE, stats->deviations, self->spec.scale);
    icai_moments all = stats->standardized;
    if (!self->spec.covariance)
        all.covariance = ICAI_NONE;
    icai_clusters clusters = {count, ICAI_NEW(call, icai_moments, count), .rows = rows};
    if (self->has_gate)
        clusters.gate = icai_new_gate_stats(call, count, stats->variables);
    for (int64_t c = 0; c < count; c++) {
        clusters.moments[c] = icai_rescaled(call, &all, sizes);
        clusters.moments[c].mean = icai_copy(call, all.mean);
    }
    return clusters;
}

static void keep(icai_clusters *to, const icai_clusters *from, const icai_clusters *previous)
{
    to->entropy = from->entropy;
    icai_copy_gate_stats(&to->gate, &from->gate);
    for (int64_t c = 0; c < to->count; c++) {
        icai_moments *own = &to->moments[c];
        own->share = from->moments[c].share;
        own->size = from->moments[c].size;
        const icai_moments *source =
            &(own->size > EMPTY && own->share > 0 ? from : previous)->moments[c];
        icai_assign(own->mean, source->mean);
        icai_assign(own->variances, source->variances);
        icai_assign(own->covariance, source->covariance);
    }
}

/* The largest change in any of the clusters' sums, each beside its own cluster's spread. */
static double change_between(const icai_clusterer *self, const icai_clusters *before,
                             const icai_clusters *after)
{
    double change = fabs(after->entropy - before->entropy);
    icai_mat scale = self->spec.scale;
    for (int64_t c = 0; c < after->count; c++) {
        const icai_moments *old = &before->moments[c], *now = &after->moments[c];
        double variance = icai_sum(now->variances) / (double)scale.cols + LEAST_VARIANCE, moved = 0,
               reshaped = 0;
        for (int64_t i = 0; i < scale.cols; i++) {
            moved = fmax(moved, fabs(now->mean.values[i] - old->mean.values[i]) * scale.values[i]);
            reshaped = fmax(reshaped, fabs(now->variances.values[i] - old->variances.values[i]));
        }
        for (int64_t i = 0; i < now->covariance.rows * now->covariance.cols; i++)
            reshaped = fmax(reshaped, fabs(now->covariance.values[i] - old->covariance.values[i]));
        change = fmax(change, fabs(now->size - old->size));
        change = fmax(change, now->size * fmax(moved / sqrt(variance), reshaped / variance));
    }
    return change;
}

icai_cluster_run icai_new_run(icai_call *call, const icai_clusterer *self, double rows)
{
    int64_t count = self->draft->cluster_count;
    return (icai_cluster_run){.clusters = new_clusters(call, self, count, rows),
                              .before = new_clusters(call, self, count, rows)};
}

icai_cluster_run icai_single_cluster(icai_call *call, const icai_clusterer *self)
{
    icai_clusters all = new_clusters(call, self, 1, self->stats->observations);
    return (icai_cluster_run){all, all, self->fit(call, self, &all).objective, .converged = true};
}

static void measure(icai_call *call, const icai_clusterer *self, icai_rows *rows,
                    icai_partition partition, const icai_clusters *previous, icai_clusters *into)
{
    icai_mark mark = icai_here(call);
    icai_clusters measured = icai_measure_clusters(call, rows, &self->spec, &partition);
    keep(into, &measured, previous);
    icai_rewind(call, mark);
}

static icai_mat room_for_memberships(icai_call *call, const icai_clusterer *self,
                                     const icai_rows *rows)
{
    int64_t clusters = self->draft->cluster_count;
    double bytes = (double)rows->count * (double)clusters * sizeof(double);
    if (rows->total == self->stats->rows.total && !icai_bulk_fits(call, bytes))
        icai_fail(
            call, ICA_ERR_MEMORY,
            "with these options the objective needs damping, and so %.0f bytes of memberships, "
            "which memory_limit forbids; raise it, lower alpha or use objective=residual",
            bytes);
    double *values = icai_bulk(call, rows->count * clusters, sizeof(double));
    return icai_transposed(icai_mat_over(values, clusters, rows->count));
}

static bool rises(icai_call *call, const icai_clusterer *self, const icai_clusters *trial,
                  double from)
{
    return self->may_rise &&
           self->fit(call, self, trial).objective > from + OBJECTIVE_ROUNDING * fabs(from);
}

/* Once a full step would raise the objective, the memberships move only `step_length` of the way,
 * which is halved as needed and never restored. They are then no rule's, so they have to be stored.
 */
static void take_step(icai_call *call, const icai_clusterer *self, icai_rows *rows,
                      const icai_partition *start, const icai_cluster_run *run,
                      icai_partition *step, icai_clusters *trial)
{
    measure(call, self, rows, *step, &run->clusters, trial);
    while (step->step_length > SHORTEST_STEP && rises(call, self, trial, run->objective)) {
        if (!step->given.values) {
            icai_partition present = run->iterations > 0 || !start
                                         ? icai_next_partition(call, self, &run->before)
                                         : *start;
            present.record = step->given = room_for_memberships(call, self, rows);
            measure(call, self, rows, present, &run->clusters, trial);
        }
        step->step_length /= 2;
        measure(call, self, rows, *step, &run->clusters, trial);
    }
    if (step->given.values)
        measure(call, self, rows,
                (icai_partition){step->rule, step->given, step->step_length, .record = step->given},
                &run->clusters, trial);
}

void icai_alternate(icai_call *call, const icai_clusterer *self, icai_rows *rows,
                    const icai_partition *start, icai_cluster_goal goal, icai_cluster_run *run)
{
    icai_clusters trial = new_clusters(call, self, run->clusters.count, run->clusters.rows);
    if (start) {
        measure(call, self, rows, *start, &trial, &run->clusters);
        run->residual = 1;
        run->iterations = 0;
    }
    icai_momentum momentum = self->has_gate ? icai_new_momentum(call, self) : (icai_momentum){};
    bool extrapolated = false;
    int slow_steps = 0;
    double earlier_residual = INFINITY;
    for (icai_partition step = {.step_length = 1};; run->iterations++) {
        icai_mark mark = icai_here(call);
        icai_cluster_fit fitted = self->fit(call, self, &run->clusters);
        double own = icai_own_objective(self, run->objective = fitted.objective);
        run->residual = fmax(run->residual, fitted.gate_residual);
        icai_report(call, run->iterations, isfinite(own) ? own : run->objective, run->residual,
                    goal.tolerance);
        /* A run ends on a plain step, so that its last rule can be made again from `before`. */
        bool settled = run->iterations > 0 && run->residual < goal.tolerance;
        run->converged = settled && !extrapolated;
        slow_steps += run->converged && run->residual > SLOW * earlier_residual;
        earlier_residual = run->residual;
        if ((run->converged && (run->residual < goal.finest || slow_steps >= MOST_SLOW_STEPS)) ||
            run->iterations >= goal.limit)
            return;

        if (self->has_gate)
            extrapolated = icai_extrapolate(
                call, &momentum, trial.count,
                settled || run->iterations + 1 == goal.limit || run->iterations < 2, &fitted);
        bool was_damped = step.given.values;
        icai_partition next = partition_of(call, self, trial.count, fitted);
        step.rule = next.rule;
        step.gate = next.gate;
        take_step(call, self, rows, start, run, &step, &trial);
        run->residual = change_between(self, &run->clusters, &trial) / step.step_length;
        keep(&run->before, &run->clusters, &run->clusters);
        keep(&run->clusters, &trial, &trial);
        if (was_damped == (step.given.values != nullptr))
            icai_rewind(call, mark);
    }
}
