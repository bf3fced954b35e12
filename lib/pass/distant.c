#include "pass/distant.h"

#include "core/ranks.h"
#include "pass/pass.h"

#include <math.h>

/* Enough to find a direction that a twentieth of a shell's rows take, 99 times in 100. */
constexpr double ROWS_EACH_SHELL = 96;

/* A megabyte. The help of "outlier_rows" quotes it. */
constexpr int64_t MOST_STRETCHES = 1 << 16;

static int64_t shell_of(double distance)
{
    return distance < 0x1p61 ? ilogb(distance) : ICAI_SHELLS - 1;
}

static const double *distances_of(const icai_fence *fence, const icai_tile *tile)
{
    icai_tile_distances(tile, fence, ICAI_COLUMN(tile->scratch, 1), tile->scratch);
    return tile->scratch;
}

static icai_pass pass_at(const icai_fence *fence, icai_visit_fn visit, const void *job)
{
    return (icai_pass){visit, job, .scratch = 1 + fence->read_count,
                       .work = 2 * fence->offsets.cols * fence->read_count,
                       .access = ICAI_BY_PANELS};
}

static bool count_tile(const void *metric, const icai_tile *tile)
{
    icai_shells *shells = (icai_shells *)tile->sums;
    const double *distances = distances_of(metric, tile);
    for (int64_t j = 0; j < tile->count; j++) {
        if (tile->weights[j] > 0 && icai_is_outside(distances[j])) {
            int64_t shell = shell_of(distances[j]);
            shells->rows[shell]++;
            shells->weight[shell] += tile->weights[j];
        }
    }
    return true;
}

const icai_shells *icai_count_shells(icai_call *call, icai_rows *rows, const icai_fence *metric)
{
    icai_pass pass = pass_at(metric, count_tile, metric);
    pass.sums = sizeof(icai_shells) / sizeof(double);
    return (const icai_shells *)icai_run_pass(call, rows, &pass);
}

/* Records that threads append in any order. Each begins with the global number of a row. */
typedef struct collection {
    const icai_fence *fence;
    int64_t first_row; /* of this rank */
    int64_t end;       /* rows from here on are passed over */
    icai_mat records;
    atomic_int_fast64_t *count;
    double chances[ICAI_SHELLS];
} collection;

/* NULL if the record is not wanted, or there is no room. */
static double *append(const collection *job, int64_t row)
{
    int64_t place = row < job->end ? (*job->count)++ : INT64_MAX;
    if (place >= job->records.rows)
        return nullptr;
    ICAI_AT(job->records, place, 0) = (double)row;
    return &ICAI_AT(job->records, place, 1);
}

/* Every rank's records, in the order of their rows. If they outnumber the room, it takes those of
 * fewer rows, so that the result never depends on which thread came first. */
static icai_mat collect(icai_call *call, icai_rows *rows, icai_visit_fn visit, icai_access access,
                        collection job)
{
    icai_pass pass = pass_at(job.fence, visit, &job);
    pass.access = access;
    atomic_int_fast64_t count;
    int64_t before, total;
    job.count = &count;
    job.first_row = rows->first;
    for (job.end = rows->total;; job.end -= icai_divide_up(job.end, 3)) {
        count = 0;
        icai_run_pass(call, rows, &pass);
        icai_count_over_ranks(call, count, &before, &total);
        if (total <= job.records.rows)
            break;
    }
    icai_mat own = icai_row_range(job.records, 0, count), all = icai_zeros(call, total, own.cols);
    const int64_t *order = icai_descending_order(call, icai_scaled(call, icai_col(own, 0), -1));
    icai_assign(icai_row_range(all, before, count), icai_rows_in_order(call, own, order, count));
    icai_sum_over_ranks(call, all.values, all.rows * all.cols);
    return all;
}

static bool sample_tile(const void *shared, const icai_tile *tile)
{
    const collection *job = shared;
    const double *distances = distances_of(job->fence, tile);
    int64_t width = job->records.cols - 2;
    for (int64_t j = 0; j < tile->count; j++) {
        if (tile->weights[j] == 0 || !icai_is_outside(distances[j]))
            continue;
        int64_t row = job->first_row + tile->first + j;
        double chance = job->chances[shell_of(distances[j])];
        double *record = icai_uniform(&(icai_random){.drawn = (uint64_t)row}) < chance
                             ? append(job, row)
                             : nullptr;
        for (int64_t col = 0; record && col <= width; col++)
            record[col] =
                col < width ? ICAI_COLUMN(tile->values, col)[j] : tile->weights[j] / chance;
    }
    return true;
}

icai_mat icai_sample_shells(icai_call *call, icai_rows *rows, const icai_fence *metric,
                            const icai_shells *shells, int64_t first)
{
    collection job = {.fence = metric};
    double expected = 0;
    for (int64_t s = first; s < ICAI_SHELLS; s++) {
        job.chances[s] = ROWS_EACH_SHELL / fmax(ROWS_EACH_SHELL, shells->rows[s]);
        expected += job.chances[s] * shells->rows[s];
    }
    job.records = icai_zeros(call, 2 * (int64_t)expected, icai_width(rows) + 2);
    icai_mat all = collect(call, rows, sample_tile, ICAI_WHOLE, job);
    return icai_col_range(all, 1, all.cols - 1);
}

static bool name_tile(const void *shared, const icai_tile *tile)
{
    const collection *job = shared;
    const double *distances = distances_of(job->fence, tile);
    for (int64_t j = 0; j < tile->count; j++) {
        int64_t first = j;
        while (j < tile->count && tile->weights[j] > 0 && icai_is_outside(distances[j]))
            j++;
        double *length = j > first ? append(job, job->first_row + tile->first + first) : nullptr;
        if (length)
            *length = (double)(j - first);
    }
    return true;
}

icai_mat icai_stretches_outside(icai_call *call, icai_rows *rows, const icai_fence *fence,
                                int64_t most)
{
    icai_mat room = icai_zeros(call, icai_min(most, MOST_STRETCHES), 2);
    icai_mat pieces =
        collect(call, rows, name_tile, ICAI_BY_PANELS, (collection){fence, .records = room});
    int64_t count = 0;
    for (int64_t i = 0; i < pieces.rows; i++) {
        if (count > 0 && icai_sum(icai_row(pieces, count - 1)) == ICAI_AT(pieces, i, 0))
            ICAI_AT(pieces, count - 1, 1) += ICAI_AT(pieces, i, 1);
        else
            icai_assign(icai_row(pieces, count++), icai_row(pieces, i));
    }
    return icai_row_range(pieces, 0, count);
}
