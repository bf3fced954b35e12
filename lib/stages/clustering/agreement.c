#include "stages/clustering/agreement.h"

#include <math.h>

/* Below this the index is 0 / 0: both partitions have a single cluster. */
constexpr double LEAST_RANGE = 1e-12;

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
    return at_most - by_chance > LEAST_RANGE
               ? fmin(1, (in_both - by_chance) / (at_most - by_chance))
               : 1;
}
