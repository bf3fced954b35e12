/* A row is drawn with a chance that is half by its weight and half by its share of the variance,
 * and its weight is divided by that chance (Bachem, Lucic and Krause 2018, "Scalable k-means
 * clustering via lightweight coresets"). So neither heavy rows nor a small, distant cluster can be
 * missed. */
#include "stages/clustering/sample.h"

#include "pass/gather.h"

#include <math.h>

/* The rows drawn are at most a Poisson count, which passes its mean by this many deviations about
 * once in 1e15 times. */
constexpr double SPARE_DEVIATIONS = 8;

typedef struct drawing {
    const icai_column_stats *stats;
    double chance;  /* of a row at the mean, for each unit of its weight */
    icai_mat drawn; /* each row's values, its new weight, and minus its number */
    atomic_int_fast64_t *count;
} drawing;

static bool draw_from_tile(const void *shared, const icai_tile *tile)
{
    const drawing *job = shared;
    const icai_column_stats *stats = job->stats;
    int64_t width = stats->scale.cols;
    double varying = (double)(stats->varying_variables + stats->varying_criteria),
           *squares = tile->scratch;
    tile->kernels->fill(varying, tile->rows, squares);
    tile->kernels->squares(tile->values, width,
                           (icai_frame){stats->standardized.mean.values, stats->scale.values},
                           nullptr, tile->rows, nullptr, squares, tile->ahead);
    for (int64_t j = 0; j < tile->count; j++) {
        int64_t number = stats->rows.first + tile->first + j;
        double chance = tile->weights[j] * squares[j] * (job->chance / varying);
        if (!(icai_uniform(&(icai_random){stats->rows.seed, (uint64_t)number}) < chance))
            continue;
        int64_t place = (*job->count)++;
        if (place >= job->drawn.rows)
            continue;
        for (int64_t col = 0; col < width; col++)
            ICAI_AT(job->drawn, place, col) = ICAI_COLUMN(tile->values, col)[j];
        ICAI_AT(job->drawn, place, width) = tile->weights[j] * job->chance / fmin(1, chance);
        ICAI_AT(job->drawn, place, width + 1) = -(double)number;
    }
    return true;
}

static icai_rows draw_rows(icai_call *call, icai_column_stats *stats, int64_t wanted)
{
    int64_t width = stats->scale.cols,
            room = wanted + (int64_t)(SPARE_DEVIATIONS * sqrt((double)wanted));
    atomic_int_fast64_t count = 0;
    drawing job = {stats, (double)wanted / 2 / (stats->weight * stats->rows.weight_factor),
                   icai_zeros(call, room, width + 2), &count};
    icai_run_pass(call, &stats->rows,
                  &(icai_pass){draw_from_tile, &job, .scratch = 1, .work = 4 * width + 16});
    /* Threads draw in any order. The result is by columns, which load fastest. */
    icai_mat drawn = icai_row_range(job.drawn, 0, icai_min(count, room));
    const int64_t *order = icai_descending_order(call, icai_col(drawn, width + 1));
    icai_mat sorted = icai_transposed(icai_zeros(call, width + 2, drawn.rows));
    for (int64_t j = 0; j < drawn.rows; j++)
        icai_assign(icai_row(sorted, j), icai_row(drawn, order[j]));
    icai_rows rows = icai_rows_of_table(
        (icai_table){icai_view_of(icai_col_range(sorted, 0, stats->variables)),
                     icai_view_of(icai_col_range(sorted, stats->variables, stats->criteria)),
                     icai_view_of(icai_col_range(sorted, width, 1))},
        "x");
    icai_count_rows(call, &rows);
    return rows;
}

icai_start_sample icai_new_start_sample(icai_call *call, icai_column_stats *stats, int64_t wanted)
{
    icai_start_sample sample = {.whole = stats->rows.total < 2 * wanted};
    sample.rows = sample.whole ? icai_hold(call, &stats->rows) : draw_rows(call, stats, wanted);
    sample.observations =
        sample.whole ? stats->observations : fmin(stats->observations, (double)sample.rows.total);
    icai_mat all = icai_gather(call, &sample.rows);
    sample.values = icai_col_range(all, 0, all.cols - 1);
    sample.weights = icai_copy(call, icai_col(all, all.cols - 1));
    return sample;
}
