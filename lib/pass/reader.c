#include "pass/reader.h"

#include "core/progress.h"
#include "core/view.h"

#include <inttypes.h>

int64_t icai_row_bytes(const icai_rows *rows)
{
    const icai_table *table = &rows->table;
    return (table->x.cols + rows->table_columns_of_y + table->weights.cols) *
           icai_type_size(table->x.type);
}

static void give_room(icai_call *call, ica_matrix *view, int64_t capacity)
{
    if (view->cols > 0)
        view->data = icai_bulk(call, capacity * view->cols, (size_t)icai_type_size(view->type));
}

icai_batch icai_new_batch(icai_call *call, const icai_rows *rows, int64_t capacity)
{
    icai_batch batch = {.table = rows->table, .capacity = capacity};
    batch.table.y.cols = rows->table_columns_of_y;
    give_room(call, &batch.table.x, capacity);
    give_room(call, &batch.table.y, capacity);
    give_room(call, &batch.table.weights, capacity);
    return batch;
}

static void *room_from(const ica_matrix *view, int64_t row)
{
    if (view->cols == 0)
        return nullptr;
    return (char *)icai_writable(view) + row * view->cols * icai_type_size(view->type);
}

static ica_status check_length(ica_ctx *ctx, int64_t expected, int64_t seen, bool ended)
{
    if (expected < 0 || seen == expected || (seen < expected && !ended))
        return ICA_OK;
    return icai_refuse(ctx, ICA_ERR_CALLBACK,
                       "the reader gave %" PRId64 " rows on its first pass, but %s%" PRId64
                       " on a later one",
                       expected, ended ? "" : "at least ", seen);
}

ica_status icai_fill_batch(icai_call *call, const icai_rows *rows, int64_t first, icai_batch *batch)
{
    icai_table *table = &batch->table;
    batch->first = first;
    table->x.rows = 0;
    while (table->x.rows < batch->capacity && !icai_is_cancelled(call->ctx)) {
        int64_t held = table->x.rows, delivered = -1;
        ica_block block = {first + held, batch->capacity - held, room_from(&table->x, held),
                           room_from(&table->y, held), room_from(&table->weights, held)};
        int code = rows->read(rows->user, &block, &delivered);
        if (code != 0)
            return icai_refuse(call->ctx, ICA_ERR_CALLBACK,
                               "the reader failed at row %" PRId64 " with code %d", first + held,
                               code);
        if (delivered < 0 || delivered > batch->capacity - held)
            return icai_refuse(call->ctx, ICA_ERR_CALLBACK,
                               "the reader claims %" PRId64 " rows at row %" PRId64
                               ", in a block that holds %" PRId64,
                               delivered, first + held, batch->capacity - held);
        table->x.rows += delivered;
        ica_status status =
            check_length(call->ctx, rows->stored, first + table->x.rows, delivered == 0);
        if (status != ICA_OK || delivered == 0)
            return status;
        icai_heartbeat(call);
    }
    return ICA_OK;
}
