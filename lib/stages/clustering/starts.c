#include "stages/clustering/starts.h"

#include "stages/clustering/alternation.h"
#include "stages/projection/ridge.h"

#include <math.h>

/* Local starts take these in turn. One start finds 12 planted planes 58% of the time with seeds of
 * a fifth of a mean cluster, and 70% with a fifteenth. The last kind is for a small, distant
 * cluster: the others find 300 rows that lie 20 deviations from 100,000 only 3 times in 10. */
typedef struct seed_kind {
    int64_t neighbourhoods; /* in a mean cluster; 0 for a seed that is one row, as a centre */
    bool distant;           /* rows are drawn by the square of their cost */
} seed_kind;

static const seed_kind LOCAL_SEEDS[] = {{15, false}, {5, false}, {500, true}};

/* Draws for each seed, over the logarithm of the clusters, as in greedy k-means++. One start finds
 * 12 planted planes 48% of the time with 1, 58% with 2, and 75% with 6 for 1.4 times the work. */
constexpr double DRAWS_PER_LOG = 2;

/* Spread over all the clusters, so that none starts empty. */
constexpr double SHARED_MEMBERSHIP = 0.001;

/* Enough to move the centres from single rows into their groups; the objective does the rest. */
enum { LLOYD_STEPS = 2 };

/* Makes k-means' memberships all but hard, where the columns have variance 1. */
constexpr double SHARPNESS = 1e4;

typedef struct seeding {
    const icai_clusterer *self;
    icai_start_sample *sample;
    seed_kind kind;
    icai_quadric distance; /* for k-means, about any centre */
} seeding;

static icai_partition own_part(const icai_start_sample *sample, icai_mat memberships)
{
    return (icai_partition){
        .given = icai_row_range(memberships, sample->rows.first, sample->rows.count)};
}

static icai_partition random_start(icai_call *call, const icai_clusterer *self,
                                   icai_start_sample *sample)
{
    icai_mat memberships = icai_zeros(call, sample->values.rows, self->draft->cluster_count);
    for (int64_t j = 0; j < memberships.rows; j++) {
        icai_mat row = icai_row(memberships, j);
        for (int64_t c = 0; c < row.cols; c++)
            row.values[c] = 1 - icai_uniform(&call->random);
        icai_scale(row, 1 / icai_sum(row));
    }
    return own_part(sample, memberships);
}

/* With chances in proportion to weight times cost; by weight alone if nothing costs anything. */
static int64_t draw_row(icai_call *call, icai_mat weights, icai_mat costs)
{
    icai_mat chances = icai_dot(weights, costs) > 0
                           ? icai_scale_rows_cols(call, ICAI_NONE, weights, costs)
                           : weights;
    double left = icai_uniform(&call->random) * icai_sum(chances);
    int64_t row = 0;
    while (row + 1 < chances.cols && (left -= chances.values[row]) >= 0)
        row++;
    return row;
}

/* The value that would be at `place` if they were sorted. It reorders them. */
static double select_value(double *values, int64_t count, int64_t place)
{
    for (int64_t low = 0, high = count - 1; low < high;) {
        double pivot = values[place];
        int64_t up = low, down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up <= down) {
                double held = values[up];
                values[up++] = values[down];
                values[down--] = held;
            }
        }
        low = down < place ? up : low;
        high = place < up ? down : high;
    }
    return values[place];
}

static icai_mat costs_by(icai_call *call, const icai_clusterer *self, icai_start_sample *sample,
                         icai_quadric quadric)
{
    icai_rule rule = icai_rule_from(self, 1, &quadric);
    return icai_col(icai_tabulate_costs(call, &sample->rows, &rule), 0);
}

static icai_moments neighbourhood_of(icai_call *call, const icai_clusterer *self,
                                     icai_start_sample *sample, int64_t row, int64_t neighbourhoods)
{
    icai_moment_spec spec = self->spec;
    spec.center = icai_copy(call, icai_row(sample->values, row));
    icai_quadric distance = {spec.center, .weights = icai_zeros(call, 1, spec.center.cols)};
    icai_fill(icai_col_range(distance.weights, 0, self->seed_columns), 1);
    icai_mat distances = costs_by(call, self, sample, distance);

    double *candidates = ICAI_NEW(call, double, distances.cols);
    int64_t count = 0;
    for (int64_t j = 0; j < distances.cols; j++)
        if (sample->weights.values[j] > 0)
            candidates[count++] = distances.values[j];
    int64_t wanted =
        icai_max(2 * self->least_rows, count / (neighbourhoods * self->draft->cluster_count));
    double radius = count > 0 ? select_value(candidates, count, icai_min(wanted, count) - 1) : 0;
    for (int64_t j = 0; j < distances.cols; j++)
        distances.values[j] = distances.values[j] <= radius;

    icai_partition near = own_part(sample, icai_transposed(distances));
    return *icai_measure_clusters(call, &sample->rows, &spec, &near).moments;
}

static icai_quadric seed_at(icai_call *call, const seeding *job, int64_t row)
{
    if (job->kind.neighbourhoods > 0) {
        icai_moments near =
            neighbourhood_of(call, job->self, job->sample, row, job->kind.neighbourhoods);
        return job->self->misfit(call, job->self, &near);
    }
    icai_quadric distance = job->distance;
    distance.center = icai_copy(call, icai_row(job->sample->values, row));
    return distance;
}

/* Sets `costs` to those of the best of a few seeds: the one that, with the earlier clusters, leaves
 * the least cost. The more clusters there are, the likelier a single draw is to waste one. */
static void choose_seed(icai_call *call, const seeding *job, icai_mat least, int64_t earlier,
                        icai_mat costs)
{
    icai_mat weights = job->sample->weights;
    int64_t draws =
        earlier > 0 ? (int64_t)(DRAWS_PER_LOG * log((double)job->self->draft->cluster_count)) : 1;
    icai_mat odds = job->kind.distant ? icai_scale_rows_cols(call, ICAI_NONE, least, least) : least;
    double best = INFINITY;
    for (int64_t draw = 0; draw < draws; draw++) {
        icai_mark mark = icai_here(call);
        icai_mat own = costs_by(call, job->self, job->sample,
                                seed_at(call, job, draw_row(call, weights, odds)));
        double left = 0;
        for (int64_t j = 0; j < own.cols; j++)
            left += weights.values[j] *
                    (own.values[j] < least.values[j] ? own.values[j] : least.values[j]);
        if (left < best || draw == 0) {
            best = left;
            icai_assign(costs, own);
        }
        icai_rewind(call, mark);
    }
}

static icai_partition seeded_start(icai_call *call, const seeding *job)
{
    int64_t clusters = job->self->draft->cluster_count, rows = job->sample->values.rows;
    icai_mat least = icai_zeros(call, 1, rows), costs = icai_zeros(call, 1, rows);
    int64_t *best = ICAI_NEW(call, int64_t, rows);
    for (int64_t c = 0; c < clusters; c++) {
        choose_seed(call, job, least, c, costs);
        for (int64_t j = 0; j < rows; j++)
            if (c == 0 || costs.values[j] < least.values[j]) {
                least.values[j] = costs.values[j] > 0 ? costs.values[j] : 0;
                best[j] = c;
            }
    }
    icai_mat memberships =
        icai_transposed(icai_filled(call, clusters, rows, SHARED_MEMBERSHIP / (double)clusters));
    for (int64_t j = 0; j < rows; j++)
        ICAI_AT(memberships, j, best[j]) += 1 - SHARED_MEMBERSHIP;
    return own_part(job->sample, memberships);
}

/* On the outputs of `map`, or without one on the row itself. */
static icai_partition kmeans_start(icai_call *call, const icai_clusterer *self,
                                   icai_start_sample *sample, icai_mat map)
{
    int64_t clusters = self->draft->cluster_count;
    icai_mat sharp = icai_filled(call, 1, map.values ? map.rows : self->spec.scale.cols, SHARPNESS);
    seeding job = {self, sample,
                   .distance = map.values ? (icai_quadric){.factors = map, .signs = sharp}
                                          : (icai_quadric){.weights = sharp}};
    icai_partition partition = seeded_start(call, &job);
    icai_moment_spec means_only = {self->spec.center, .scale = self->spec.scale};
    for (int step = 0; step < LLOYD_STEPS; step++) {
        const icai_moments *moments =
            icai_measure_clusters(call, &sample->rows, &means_only, &partition).moments;
        icai_quadric *costs = ICAI_NEW(call, icai_quadric, clusters);
        for (int64_t c = 0; c < clusters; c++) {
            costs[c] = job.distance;
            costs[c].center = moments[c].mean;
        }
        icai_rule *rule = ICAI_NEW(call, icai_rule, 1);
        *rule = icai_rule_from(self, clusters, costs);
        partition = (icai_partition){.rule = rule};
    }
    return partition;
}

icai_partition icai_start(icai_call *call, const icai_clusterer *self, icai_start_sample *sample,
                          int64_t index)
{
    int64_t turn = 0;
    for (int64_t i = 0; i < index; i++)
        turn += self->starts[i % self->start_kinds] == ICAI_LOCAL_START;
    turn %= ICAI_LENGTH(LOCAL_SEEDS);
    icai_mat slopes = self->global_slopes;

    switch (self->starts[index % self->start_kinds]) {
    case ICAI_RANDOM_START:
        return random_start(call, self, sample);
    case ICAI_LOCAL_START:
        return seeded_start(call, &(seeding){self, sample, .kind = LOCAL_SEEDS[turn]});
    case ICAI_KMEANS_START:
        return kmeans_start(call, self, sample, ICAI_NONE);
    case ICAI_X_START:
        return kmeans_start(
            call, self, sample,
            icai_row_range(icai_identity(call, slopes.rows + slopes.cols), 0, slopes.cols));
    case ICAI_FITTED_START:
        return kmeans_start(
            call, self, sample,
            icai_side_by_side(call, slopes, icai_zeros(call, slopes.rows, slopes.rows)));
    case ICAI_ERROR_START:
        return kmeans_start(call, self, sample, icai_error_map(call, slopes));
    }
    unreachable();
}
