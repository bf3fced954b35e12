#include "pass/rows.h"

#include "core/ranks.h"
#include "pass/pass.h"

icai_rows icai_rows_of_table(icai_table table, const char *x_name)
{
    return (icai_rows){.table = table,
                       .x_name = x_name,
                       .stored = table.x.rows,
                       .count = table.x.rows,
                       .weight_factor = 1};
}

icai_rows icai_rows_of_data(icai_call *call, const ica_data *data, bool with_criteria)
{
    if (!data)
        icai_fail(call, ICA_ERR_ARGUMENT, "data is NULL");
    icai_rows rows = icai_rows_of_table(data->table, "x");
    rows.read = data->read;
    rows.user = data->user;
    rows.table_columns_of_y = data->table.y.cols;
    rows.seed = icai_random_bits(&call->random);
    rows.drop_missing = icai_is(&call->options->missing, "drop");
    if (data->read)
        rows.stored = rows.count = -1;
    if (!with_criteria)
        rows.table.y.cols = 0;
    icai_require_same_task(call, rows.table.x.cols, rows.table.y.cols);
    return rows;
}

void icai_count_rows(icai_call *call, icai_rows *rows)
{
    rows->count = rows->stored;
    icai_count_over_ranks(call, rows->count, &rows->first, &rows->total);
    rows->stored_first = rows->first;
    rows->counted = true;
}

static int64_t pick(const icai_sampling *sampling, int64_t run)
{
    uint64_t hash = icai_hash(sampling->seed, (uint64_t)run);
    return run * sampling->step + (int64_t)(hash % (uint64_t)sampling->step);
}

/* How many of the rows before `row` are picked. */
static int64_t picks_before(const icai_sampling *sampling, int64_t row)
{
    int64_t run = row / sampling->step;
    return run + (pick(sampling, run) < row);
}

int64_t icai_stored_row(const icai_rows *rows, int64_t row)
{
    row += rows->first;
    for (const icai_sampling *sampling = rows->sampling; sampling; sampling = sampling->parent)
        row = pick(sampling, row);
    return row - rows->stored_first;
}

icai_rows icai_sample(icai_call *call, const icai_rows *rows, int64_t step)
{
    icai_rows sample = *rows;
    if (step <= 1)
        return sample;
    icai_sampling *sampling = ICAI_NEW(call, icai_sampling, 1);
    *sampling = (icai_sampling){rows->sampling, rows->seed, step};
    sample.sampling = sampling;
    sample.seed = icai_hash(rows->seed, UINT64_MAX / 2);
    sample.first = picks_before(sampling, rows->first);
    sample.count = picks_before(sampling, rows->first + rows->count) - sample.first;
    sample.total = picks_before(sampling, rows->total);
    return sample;
}

/* How many of the sample's rows come before global row `row` of the data. */
static int64_t sampled_before(const icai_sampling *sampling, int64_t row)
{
    return sampling ? picks_before(sampling, sampled_before(sampling->parent, row)) : row;
}

typedef struct copying {
    const icai_rows *sample;
    bool whole_data; /* the pass visits every row, not just the sample's */
    icai_mat out;
} copying;

static bool copy_tile(const void *job, const icai_tile *tile)
{
    const copying *copy = job;
    const icai_rows *sample = copy->sample;
    int64_t begin = tile->first, end = tile->first + tile->count, width = icai_width(sample);
    if (copy->whole_data) {
        begin = sampled_before(sample->sampling, sample->stored_first + begin) - sample->first;
        end = sampled_before(sample->sampling, sample->stored_first + end) - sample->first;
    }
    for (int64_t row = begin; row < end; row++) {
        int64_t j = (copy->whole_data ? icai_stored_row(sample, row) : row) - tile->first;
        for (int64_t col = 0; col < width; col++)
            ICAI_AT(copy->out, row, col) = tile->values[col * ICAI_TILE + j];
        ICAI_AT(copy->out, row, width) = tile->weights[j];
    }
    return true;
}

static void copy_rows(icai_call *call, icai_rows *sample, icai_mat out)
{
    icai_rows visited = *sample;
    if (sample->read) {
        visited.sampling = NULL;
        visited.first = sample->stored_first;
        visited.count = sample->stored;
    }
    copying copy = {sample, sample->read != NULL, out};
    icai_run_pass(call, &visited, &(icai_pass){.visit = copy_tile, .job = &copy});
}

double icai_bytes_to_hold(const icai_rows *sample)
{
    return sample->read ? (double)sample->count * (double)(icai_width(sample) + 1) * sizeof(double)
                        : 0;
}

icai_rows icai_hold(icai_call *call, icai_rows *sample)
{
    icai_rows held = *sample;
    if (!sample->read)
        return held;
    int64_t variables = sample->table.x.cols, width = icai_width(sample);
    icai_mat copy = icai_mat_over(icai_bulk(call, sample->count * (width + 1), sizeof(double)),
                                  sample->count, width + 1);
    copy_rows(call, sample, copy);
    held.table = (icai_table){icai_view_of(icai_col_range(copy, 0, variables)),
                              icai_view_of(icai_col_range(copy, variables, width - variables)),
                              icai_view_of(icai_col_range(copy, width, 1))};
    held.read = NULL;
    held.sampling = NULL;
    held.stored = sample->count;
    held.stored_first = sample->first;
    held.weight_factor = 1;
    return held;
}

icai_mat icai_gather(icai_call *call, icai_rows *sample)
{
    icai_mat all = icai_zeros(call, sample->total, icai_width(sample) + 1);
    copy_rows(call, sample, icai_row_range(all, sample->first, sample->count));
    icai_sum_over_ranks(call, all.values, all.rows * all.cols);
    return all;
}
