#include "stages/clustering/search.h"

#include "core/progress.h"
#include "core/tasks.h"
#include "core/view.h"
#include "stages/clustering/agreement.h"
#include "stages/clustering/starts.h"

#include <inttypes.h>
#include <math.h>

/* Of the sample. With a third as many, one fit in 8 missed the optimum where a cluster had 0.5% of
 * the rows; three times as many take 2.6 times the work, and find no more. */
enum { FEWEST_ROWS = 8192 };

/* So that a cluster of a 64th of the mean size still has the rows that its fit needs. */
enum { ROWS_PER_NEEDED_ROW = 64 };

/* Starts on a sample need only be ranked. From 1e-6 to 1e-3 planted planes end at the same
 * objective, for 37% more work at one end and 19% less at the other. */
constexpr double SAMPLE_TOLERANCE = 1e-4;

/* So that a cluster of just enough rows passes, though its memberships sum to a little less. */
constexpr double SIZE_ROUNDING = 1e-6;

/* A likelihood's starts are raced: all take a few steps, the best go on to a loose tolerance, and
 * only the winner converges. On ten real tables, 6 steps in place of 10 end a third further from
 * the best evidence known; a tolerance 15 times as loose saves a fifth of the time, and loses as
 * much. */
enum { TRIAL_STEPS = 10, STARTS_PER_FINALIST = 4, MOST_FINALISTS = 16 };
constexpr double FINALISTS_LOOSENESS = 10;

/* Partitions with this adjusted Rand index are the same clusters. Runs to one optimum of a real
 * table score 0.88 or more, and runs to different ones about 0.5. */
constexpr double SAME_CLUSTERS = 0.75;

/* If only one start finds the best clusters there may be better ones, so as many again follow. On
 * real tables that happens to nearly half the fits, and a third round seldom changes the answer. */
enum { MOST_ROUNDS = 2 };

/* The starts that run together keep their moments in about this many bytes. */
constexpr double BATCH_BYTES = 32 << 20;

/* The context's own copy, with each row scaled to sum to 1. */
static icai_partition given_start(icai_call *call, const icai_clusterer *self)
{
    icai_mat given = icai_given(call, "initial_memberships", &call->options->initial_memberships,
                                self->stats->rows.count, self->draft->cluster_count);
    for (int64_t j = 0; j < given.rows; j++) {
        icai_mat row = icai_row(given, j);
        for (int64_t c = 0; c < row.cols; c++)
            if (row.values[c] < 0)
                icai_require(call, icai_refuse_cell(call->ctx, ICA_ERR_OPTION,
                                                    "initial_memberships", j, c, row.values[c]));
        double sum = icai_sum(row);
        if (!isnormal(sum))
            icai_fail(call, ICA_ERR_OPTION, "row %" PRId64 " of initial_memberships sums to %g", j,
                      sum);
        icai_scale(row, 1 / sum);
    }
    return (icai_partition){.given = given};
}

/* Uneven weights make the rows worth less, but each can still hold up a fit. */
bool icai_is_degenerate(const icai_clusterer *self, const icai_moments *moments)
{
    double rows = fmax(self->stats->observations, (double)self->stats->used);
    return moments->size * rows < (double)self->least_rows * (1 - SIZE_ROUNDING);
}

static bool has_degenerate(const icai_clusterer *self, const icai_cluster_run *run)
{
    bool found = false;
    for (int64_t c = 0; c < run->clusters.count; c++)
        found |= icai_is_degenerate(self, &run->clusters.moments[c]);
    return found;
}

typedef struct entrant {
    icai_cluster_run run;
    int64_t start;   /* its number; -1 while the place is empty */
    int16_t *labels; /* of the sample */
} entrant;

typedef struct contest {
    const icai_clusterer *self;
    icai_start_sample *sample;
    icai_cluster_goal goal;
    int64_t finalists;
    int64_t batch;
    entrant *places; /* the best so far, the round's finalists, then a batch of starts */

    int16_t *labels; /* for every start */
    int64_t starts;  /* so far */
} contest;

static bool beats(const icai_clusterer *self, const entrant *one, const entrant *other)
{
    if (one->start < 0 || other->start < 0)
        return one->start > other->start;
    if (has_degenerate(self, &one->run) != has_degenerate(self, &other->run))
        return has_degenerate(self, &other->run);
    return one->run.objective < other->run.objective;
}

static void sort(const icai_clusterer *self, entrant *places, int64_t count)
{
    for (int64_t i = 1; i < count; i++)
        for (entrant *own = places + i; own > places && beats(self, own, own - 1); own--) {
            entrant held = own[0];
            own[0] = own[-1];
            own[-1] = held;
        }
}

static double agreement_of(icai_call *call, const contest *job, const int16_t *one,
                           const int16_t *other)
{
    return icai_adjusted_rand(call, job->sample, job->self->draft->cluster_count, one, other);
}

/* A second start on its way to the same clusters would waste a place among the finalists, so those
 * go to the best that differ, if there are enough. `places` is sorted. */
static void promote_distinct(icai_call *call, const contest *job, entrant *places, int64_t count)
{
    for (int64_t i = 1, kept = 1; i < count && kept < job->finalists && places[i].start >= 0; i++) {
        bool distinct = true;
        for (int64_t k = 0; k < kept && distinct; k++)
            distinct = agreement_of(call, job, places[i].labels, places[k].labels) < SAME_CLUSTERS;
        if (distinct) {
            entrant held = places[kept];
            places[kept++] = places[i];
            places[i] = held;
        }
    }
}

typedef struct heat {
    const contest *all;
    entrant *entrants;
    icai_cluster_goal goal;
    bool starting;
} heat;

static void advance(icai_call *call, const void *shared, int64_t index)
{
    const heat *job = shared;
    const icai_clusterer *self = job->all->self;
    icai_start_sample *sample = job->all->sample;
    entrant *own = &job->entrants[index];
    icai_partition start =
        job->starting ? icai_start(call, self, sample, own->start) : (icai_partition){};
    icai_begin_run(call, 0);
    icai_alternate(call, self, &sample->rows, job->starting ? &start : nullptr, job->goal,
                   &own->run);
    icai_label_rows(call, sample, icai_next_partition(call, self, &own->run.clusters).rule,
                    own->labels);
}

static double moments_each(const icai_clusterer *self)
{
    return (double)(self->draft->cluster_count *
                    icai_moment_sums(self->spec.scale.cols, self->spec.covariance));
}

static void run_heat(icai_call *call, heat job, int64_t count, double share)
{
    const icai_clusterer *self = job.all->self;
    double rows = (double)job.all->sample->values.rows,
           clusters = (double)self->draft->cluster_count;
    icai_run_tasks(
        call, &(icai_tasks){advance, &job, count, share,
                            .work = TRIAL_STEPS * rows * (4 * moments_each(self) + 200 * clusters),
                            .bytes = self->may_rise ? rows * clusters * sizeof(double) : 0});
}

static void run_round(icai_call *call, contest *job, double share)
{
    const icai_clusterer *self = job->self;
    int64_t starts = call->options->cluster_restarts.integer;
    entrant *finalists = job->places + 1, *batch = finalists + job->finalists;
    icai_cluster_goal trial = job->goal, loose = job->goal;
    trial.limit = self->has_gate ? icai_min(TRIAL_STEPS, trial.limit) : trial.limit;
    trial.finest = trial.tolerance;
    loose.finest = loose.tolerance *= FINALISTS_LOOSENESS;
    for (int64_t k = 0; k < job->finalists; k++)
        finalists[k].start = -1;
    for (int64_t done = 0, count; done < starts; done += count) {
        count = icai_min(job->batch, starts - done);
        for (entrant *own = batch; own < batch + count; own++) {
            own->start = job->starts++;
            own->labels = job->labels + own->start * job->sample->values.rows;
        }
        run_heat(call, (heat){job, batch, trial, true}, count,
                 share * (double)count / (double)starts);
        sort(self, finalists, job->finalists + count);
        promote_distinct(call, job, finalists, job->finalists + count);
    }
    if (self->has_gate)
        run_heat(call, (heat){job, finalists, loose, false}, job->finalists, 0);
    sort(self, job->places, 1 + job->finalists);
}

static void compare_starts(icai_call *call, const contest *job, icai_clustering *result)
{
    const entrant *best = job->places;
    double sum = 0, closest = 0;
    for (int64_t i = 0; i < job->starts; i++) {
        if (i == best->start)
            continue;
        double index =
            agreement_of(call, job, best->labels, job->labels + i * job->sample->values.rows);
        sum += index;
        closest = fmax(closest, index);
    }
    result->agreement = icai_scalar(call, sum / (double)(job->starts - 1));
    result->unconfirmed = closest < SAME_CLUSTERS && job->goal.limit > 0;
}

static contest new_contest(icai_call *call, const icai_clusterer *self, icai_start_sample *sample)
{
    int64_t starts = call->options->cluster_restarts.integer;
    contest job = {
        self, sample,
        .finalists = self->has_gate
                         ? icai_min(MOST_FINALISTS, icai_divide_up(starts, STARTS_PER_FINALIST))
                         : 1,
        .batch = icai_min(starts,
                          1 + (int64_t)(BATCH_BYTES / (2 * sizeof(double) * moments_each(self)))),
        .labels = ICAI_NEW(call, int16_t, MOST_ROUNDS * starts * sample->values.rows)};
    job.places = ICAI_NEW(call, entrant, 1 + job.finalists + job.batch);
    for (int64_t k = 0; k < 1 + job.finalists + job.batch; k++)
        job.places[k] = (entrant){icai_new_run(call, self, sample->observations), .start = -1};
    job.goal = icai_goal_for(call, self, &job.places->run);
    if (!sample->whole)
        job.goal.finest = job.goal.tolerance = fmax(job.goal.tolerance, SAMPLE_TOLERANCE);
    return job;
}

static icai_cluster_run best_of_starts(icai_call *call, const icai_clusterer *self,
                                       icai_clustering *result, double share)
{
    contest job = new_contest(call, self, &result->sample);
    for (int round = 0; round == 0 || (result->unconfirmed && round < MOST_ROUNDS); round++) {
        run_round(call, &job, round == 0 ? share : 0);
        if (job.starts > 1)
            compare_starts(call, &job, result);
    }
    if (self->has_gate)
        advance(call, &(heat){&job, job.places, job.goal, false}, 0);
    return job.places->run;
}

icai_clustering icai_search_clusters(icai_call *call, const icai_clusterer *self)
{
    int64_t count = self->draft->cluster_count;
    if (count == 1)
        return (icai_clustering){.run = icai_single_cluster(call, self)};
    icai_clustering result = {
        .sample = icai_new_start_sample(
            call, self->stats,
            icai_max(FEWEST_ROWS, ROWS_PER_NEEDED_ROW * count * self->least_rows))};
    double share = self->progress_share;
    icai_partition start;
    if (call->options->initial_memberships.matrix.data) {
        start = given_start(call, self);
    } else if (call->ctx->previous) {
        start = (icai_partition){.rule = icai_rule_of(call, call->ctx->previous, true)};
    } else {
        share /= result.sample.whole ? 1 : 2;
        result.run = best_of_starts(call, self, &result, share);
        if (result.sample.whole)
            return result;
        start = icai_next_partition(call, self, &result.run.clusters);
    }
    result.run = icai_new_run(call, self, self->stats->observations);
    icai_begin_run(call, share);
    icai_alternate(call, self, &self->stats->rows, &start, icai_goal_for(call, self, &result.run),
                   &result.run);
    return result;
}
