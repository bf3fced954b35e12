#include "pass/gather.h"

#include "core/ranks.h"
#include "pass/pass.h"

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
        begin = icai_sampled_before(sample->sampling, sample->stored_first + begin) - sample->first;
        end = icai_sampled_before(sample->sampling, sample->stored_first + end) - sample->first;
    }
    int64_t places[ICAI_TILE];
    for (int64_t row = begin; row < end; row++) {
        int64_t j = (copy->whole_data ? icai_stored_row(sample, row) : row) - tile->first;
        places[row - begin] = j;
        if (tile->first_col == 0)
            ICAI_AT(copy->out, row, width) = tile->weights[j];
    }
    ICAI_EACH_PANEL (panel, tile, tile->first_col, tile->end_col)
        for (int64_t row = begin; row < end; row++)
            for (int64_t col = 0; col < panel.count; col++)
                ICAI_AT(copy->out, row, panel.first + col) =
                    ICAI_COLUMN(panel.values, col)[places[row - begin]];
    return true;
}

static void copy_rows(icai_call *call, icai_rows *sample, icai_mat out)
{
    icai_rows visited = *sample;
    if (sample->read) {
        visited.sampling = nullptr;
        visited.first = sample->stored_first;
        visited.count = sample->stored;
    }
    copying copy = {sample, sample->read != nullptr, out};
    icai_run_pass(call, &visited,
                  &(icai_pass){.visit = copy_tile, .job = &copy, .access = ICAI_SEPARABLE});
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
    held.read = nullptr;
    held.sampling = nullptr;
    held.stored = sample->count;
    held.stored_first = sample->first;
    held.weight_factor = 1;
    held.fence = nullptr;
    held.fold.count = 0;
    return held;
}

icai_mat icai_gather(icai_call *call, icai_rows *sample)
{
    icai_mat all = icai_zeros(call, sample->total, icai_width(sample) + 1);
    copy_rows(call, sample, icai_row_range(all, sample->first, sample->count));
    icai_sum_over_ranks(call, all.values, all.rows * all.cols);
    return all;
}
