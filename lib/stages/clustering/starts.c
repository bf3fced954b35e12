#include "stages/clustering/starts.h"

#include "core/ranks.h"
#include "pass/gather.h"
#include "stages/clustering/alternation.h"

#include <math.h>

enum { GROWTH = 4 };

/* A small cluster far from the rest shows as variance that a sample without it lacks. */
static bool lacks_variance(icai_call *call, const icai_clusterer *self, icai_rows *sample)
{
    icai_moment_spec spec = {self->spec.center, self->spec.scale, 0, false};
    icai_partition all = {.given = {&(double){1}, sample->count, 1, 0, 0}};
    icai_mat variances = icai_measure_clusters(call, sample, &spec, &all).moments->variances;
    bool lacks = false;
    for (int64_t i = 0; i < variances.cols; i++) {
        double whole = icai_square(self->stats->deviations.values[i] * spec.scale.values[i]);
        lacks |= whole > 2 * variances.values[i] + 0.01;
    }
    return lacks;
}

static icai_rows representative_sample(icai_call *call, const icai_clusterer *self)
{
    const icai_rows *rows = &self->stats->rows;
    int64_t clusters = self->draft->cluster_count;
    double wanted = fmax(8192, 64.0 * (double)clusters * (double)self->least_rows);
    double bytes_each = sizeof(double) * (double)(2 * icai_width(rows) + 3 * clusters + 8);
    for (int64_t step = (int64_t)(self->stats->effective / wanted);; step /= GROWTH) {
        icai_mark mark = icai_here(call);
        icai_rows drawn = icai_sample(call, rows, step), sample = icai_hold(call, &drawn);
        if (step <= 1 || !lacks_variance(call, self, &sample) ||
            !icai_true_on_all_ranks(
                call, icai_bulk_fits(call, GROWTH * (double)sample.total * bytes_each)))
            return sample;
        icai_rewind(call, mark);
    }
}

icai_start_sample icai_new_start_sample(icai_call *call, const icai_clusterer *self)
{
    icai_start_sample sample = {.rows = representative_sample(call, self)};
    icai_mat all = icai_gather(call, &sample.rows);
    sample.values = icai_col_range(all, 0, all.cols - 1);
    sample.weights = icai_copy(call, icai_col(all, all.cols - 1));
    return sample;
}

static icai_partition own_part(const icai_start_sample *sample, icai_mat memberships)
{
    return (icai_partition){
        .given = icai_row_range(memberships, sample->rows.first, sample->rows.count)};
}

icai_partition icai_random_start(icai_call *call, const icai_clusterer *self,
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
                                     icai_start_sample *sample, int64_t row)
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
    int64_t wanted = icai_max(2 * self->least_rows, count / (5 * self->draft->cluster_count));
    double radius = count > 0 ? select_value(candidates, count, icai_min(wanted, count) - 1) : 0;
    for (int64_t j = 0; j < distances.cols; j++)
        distances.values[j] = distances.values[j] <= radius;

    icai_partition near = own_part(sample, icai_transposed(distances));
    return *icai_measure_clusters(call, &sample->rows, &spec, &near).moments;
}

/* Sets `costs` to those of the best of a few seeds: the one that, with the earlier clusters, leaves
 * the least cost. The more clusters there are, the likelier a single draw is to waste one. */
static void choose_seed(icai_call *call, const icai_clusterer *self, icai_start_sample *sample,
                        icai_mat least, int64_t earlier, icai_mat costs)
{
    int64_t draws = earlier > 0 ? (int64_t)(2 * log((double)self->draft->cluster_count)) : 1;
    double best = INFINITY;
    for (int64_t draw = 0; draw < draws; draw++) {
        icai_mark mark = icai_here(call);
        icai_moments seed =
            neighbourhood_of(call, self, sample, draw_row(call, sample->weights, least));
        icai_mat own = costs_by(call, self, sample, self->misfit(call, self, &seed));
        double left = 0;
        for (int64_t j = 0; j < own.cols; j++)
            left += sample->weights.values[j] *
                    (own.values[j] < least.values[j] ? own.values[j] : least.values[j]);
        if (left < best || draw == 0) {
            best = left;
            icai_assign(costs, own);
        }
        icai_rewind(call, mark);
    }
}

icai_partition icai_local_start(icai_call *call, const icai_clusterer *self,
                                icai_start_sample *sample)
{
    int64_t clusters = self->draft->cluster_count, rows = sample->values.rows;
    icai_mat least = icai_zeros(call, 1, rows), costs = icai_zeros(call, 1, rows);
    int64_t *best = ICAI_NEW(call, int64_t, rows);
    for (int64_t c = 0; c < clusters; c++) {
        choose_seed(call, self, sample, least, c, costs);
        for (int64_t j = 0; j < rows; j++)
            if (c == 0 || costs.values[j] < least.values[j]) {
                least.values[j] = costs.values[j] > 0 ? costs.values[j] : 0;
                best[j] = c;
            }
    }
    icai_mat memberships = icai_filled(call, rows, clusters, 0.001 / (double)clusters);
    for (int64_t j = 0; j < rows; j++)
        ICAI_AT(memberships, j, best[j]) += 0.999;
    return own_part(sample, memberships);
}

void icai_label_rows(icai_call *call, icai_start_sample *sample, const icai_rule *rule,
                     int16_t *labels)
{
    icai_mat costs = icai_tabulate_costs(call, &sample->rows, rule);
    for (int64_t j = 0; j < costs.rows; j++) {
        labels[j] = 0;
        for (int64_t c = 1; c < costs.cols; c++)
            if (ICAI_AT(costs, j, c) < ICAI_AT(costs, j, labels[j]))
                labels[j] = (int16_t)c;
    }
}

/* On shares of the weight, as if there were very many rows, so that it needs no count of them. */
double icai_adjusted_rand(icai_call *call, const icai_start_sample *sample, int64_t clusters,
                          const int16_t *one, const int16_t *other)
{
    icai_mark mark = icai_here(call);
    icai_mat table = icai_zeros(call, clusters, clusters);
    double total = icai_sum(sample->weights), in_one = 0, in_other = 0;
    for (int64_t j = 0; total > 0 && j < sample->weights.cols; j++)
        ICAI_AT(table, one[j], other[j]) += sample->weights.values[j] / total;
    for (int64_t c = 0; c < clusters; c++) {
        in_one += icai_square(icai_sum(icai_row(table, c)));
        in_other += icai_square(icai_sum(icai_col(table, c)));
    }
    double in_both = icai_dot(table, table), by_chance = in_one * in_other;
    double at_most = (in_one + in_other) / 2;
    icai_rewind(call, mark);
    return at_most - by_chance > 1e-12 ? fmin(1, (in_both - by_chance) / (at_most - by_chance)) : 1;
}
