/* The caller's description of the rows. */
#ifndef ICAI_DATA_H
#define ICAI_DATA_H

#include "core/memory.h"

/* Keeps LAPACK's 32-bit workspace sizes from overflowing: the SVD's 4 n^2 is 2^30 here. */
enum { ICAI_MOST_COLUMNS = 1'000'000 };

/* An absent view has no columns. With a reader, the views give only widths and the type. */
typedef struct icai_table {
    ica_matrix x;
    ica_matrix y;
    ica_matrix weights;
} icai_table;

struct ica_data {
    icai_allocator allocator;
    icai_table table;
    ica_read_fn read;
    void *user;
};

/* Checks three views, of which the last two may be NULL, and copies them into a table. */
[[nodiscard]] ica_status icai_table_of(ica_ctx *ctx, const char *x_name, const ica_matrix *x,
                                       const ica_matrix *y, const ica_matrix *weights,
                                       icai_table *table);

#endif
