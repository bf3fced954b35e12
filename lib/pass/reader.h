/* Re-blocking: whatever pieces a reader delivers, a pass sees full batches. */
#ifndef ICAI_READER_H
#define ICAI_READER_H

#include "pass/rows.h"

typedef struct icai_batch {
    icai_table table; /* x.rows is how many it holds */
    int64_t first;
    int64_t capacity;
} icai_batch;

/* Bytes that a batch needs for each row. */
int64_t icai_row_bytes(const icai_rows *rows);

icai_batch icai_new_batch(icai_call *call, const icai_rows *rows, int64_t capacity);

/* Reads from row `first` until the batch is full or the data ends. It returns its failure, and sets
 * the message, since workers may be busy with the previous batch. */
[[nodiscard]] ica_status icai_fill_batch(icai_call *call, const icai_rows *rows, int64_t first,
                                         icai_batch *batch);

#endif
