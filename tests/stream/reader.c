#include "reader.h"

reader *new_reader(matrix x, matrix y, matrix weights)
{
    reader *source = scratch(sizeof *source);
    *source = (reader){x, y, weights, x.rows, ICA_FLOAT64, .thread = pthread_self()};
    return source;
}

static void deliver(const reader *source, matrix from, void *room, int64_t first, int64_t rows)
{
    for (int64_t i = 0; from.data && i < rows; i++) {
        for (int64_t j = 0; j < from.cols; j++) {
            double value = *at(from, (first + i) % from.rows, j);
            if (source->type == ICA_FLOAT32)
                ((float *)room)[i * from.cols + j] = (float)value;
            else
                ((double *)room)[i * from.cols + j] = value;
        }
    }
}

static bool keeps_promises(const reader *source, const ica_block *block)
{
    return pthread_equal(source->thread, pthread_self()) && block->capacity >= 1 &&
           (block->first_row == 0 || block->first_row == source->next_row) &&
           !block->y == !source->y.data && !block->weights == !source->weights.data;
}

static int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int read_block(void *user, const ica_block *block, int64_t *rows)
{
    reader *source = user;
    source->broken_promises += !keeps_promises(source, block);
    source->calls++;

    /* A look at the first rows is no pass, so passes are counted, and go wrong, half way. */
    int late = block->first_row >= source->rows / 2;
    source->passes += late && !source->late;
    source->late = late;
    mishap now = late && source->passes == source->unlucky_pass ? source->mishap : NO_MISHAP;
    int64_t end = source->rows + (now == ENDS_LATE) - (now == ENDS_EARLY);
    int64_t count = least_of(block->capacity, end - block->first_row);
    if (source->most > 0)
        count = least_of(count, source->most);
    if (source->most < 0)
        count = least_of(count, 1 + source->calls * 37 % -source->most);

    deliver(source, source->x, block->x, block->first_row, count);
    deliver(source, source->y, block->y, block->first_row, count);
    deliver(source, source->weights, block->weights, block->first_row, count);
    source->next_row = block->first_row + count;
    *rows = now == CLAIMS_TOO_MANY ? block->capacity + 1 : now == CLAIMS_NEGATIVE ? -1 : count;
    return now == FAILS;
}

ica_status fit_reader(ica_ctx *ctx, const recipe *plan, reader *source, ica_model **out)
{
    ica_data *data;
    *out = nullptr;
    source->passes = source->late = 0;
    ica_status status =
        ica_data_from_reader(ctx, read_block, source, source->type, source->x.cols, source->y.cols,
                             source->weights.data != nullptr, &data);
    if (status == ICA_OK)
        status = run_recipe(ctx, plan, data, out);
    ica_data_free(data);
    assert_int_equal(source->broken_promises, 0);
    return status;
}

const ica_model *follow_reader(const recipe *plan, reader *source)
{
    ica_model *model;
    assert_ok(fit_reader(context(), plan, source, &model));
    return owned(model);
}
