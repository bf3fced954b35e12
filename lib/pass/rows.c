#include "pass/rows.h"

#include "core/ranks.h"
#include "kernels/kernels.h"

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

static int64_t pick_for(const icai_sampling *sampling, int64_t run, int64_t batch)
{
    uint64_t hash = icai_hash(sampling->seed, (uint64_t)run) + (uint64_t)batch;
    return run * sampling->step + (int64_t)(hash % (uint64_t)sampling->step);
}

/* It lies outside this rank's rows if the place is vacant. */
static int64_t dealt_to(const icai_sampling *deal, int64_t place)
{
    return pick_for(deal, deal->first / deal->step + place % deal->places, place / deal->places);
}

static int64_t pick(const icai_sampling *sampling, int64_t run)
{
    if (sampling->places == 0)
        return pick_for(sampling, run, 0);
    return icai_max(sampling->first, icai_min(dealt_to(sampling, run), sampling->end - 1));
}

bool icai_is_vacant(const icai_rows *dealt, int64_t row)
{
    return dealt_to(dealt->sampling, row) != pick(dealt->sampling, row);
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
    *sampling = (icai_sampling){rows->sampling, rows->seed, .step = step};
    sample.sampling = sampling;
    sample.seed = icai_hash(rows->seed, UINT64_MAX / 2);
    sample.first = picks_before(sampling, rows->first);
    sample.count = picks_before(sampling, rows->first + rows->count) - sample.first;
    sample.total = picks_before(sampling, rows->total);
    return sample;
}

icai_rows icai_deal(icai_call *call, const icai_rows *rows, int64_t batches)
{
    int64_t end = rows->first + rows->count;
    int64_t runs = rows->count > 0 ? icai_divide_up(end, batches) - rows->first / batches : 0;
    icai_sampling *deal = ICAI_NEW(call, icai_sampling, 1);
    *deal = (icai_sampling){rows->sampling, icai_hash(rows->seed, UINT64_MAX / 3),
                            batches,        icai_round_up(runs, ICAI_TILE),
                            rows->first,    end};
    icai_rows dealt = *rows;
    dealt.sampling = deal;
    dealt.first = 0;
    dealt.count = batches * deal->places;
    return dealt;
}

int64_t icai_sampled_before(const icai_sampling *sampling, int64_t row)
{
    return sampling ? picks_before(sampling, icai_sampled_before(sampling->parent, row)) : row;
}
