/* The pass engine: the only code that knows about strides, threads, readers and other ranks.
 *
 * Tiles are grouped into chunks by the data's shape alone. Each chunk is summed by itself, by any
 * thread, and the chunks' sums are added in order. So the number of threads changes no bit.
 */
#ifndef ICAI_PASS_H
#define ICAI_PASS_H

#include "pass/tile.h"

/* Runs on any thread, so it may not fail, take scratch or call the BLAS. Returns false if it has
 * written a result that is not finite. */
typedef bool (*icai_visit_fn)(const void *job, const icai_tile *tile);

/* How a job reads a tile's columns. Only with the first does a tile's memory grow with them. */
typedef enum icai_access {
    ICAI_WHOLE,     /* through `values` */
    ICAI_BY_PANELS, /* through icai_panel_at() and icai_project() */

    /* The same, and threads may share a tile's columns. The job does the work of those
     * between `first_col` and `end_col`, and `sums` count only if the first is 0. */
    ICAI_SEPARABLE
} icai_access;

typedef struct icai_pass {
    icai_visit_fn visit;
    const void *job;
    int64_t sums;    /* values that tiles add to, from 0 */
    int64_t maxima;  /* values that tiles raise, from minus infinity */
    int64_t scratch; /* columns of doubles for each tile */
    int64_t work;    /* operations for each row, roughly */
    bool first_tile; /* visit no more than that on each rank */
    icai_access access;
    int64_t column_sums; /* for each column, in a pass without maxima */

    /* A job that looks this many rows back is given this rank's tiles in order, with scratch that
     * starts as zeros and is left alone. Where a thread has not visited those rows, it is first
     * given their tiles as a lead-in, with NULL for the sums. */
    int64_t history;

    /* Unless 0, no tile past so many rows is wanted, so a reader need not go on. */
    int64_t enough;

    /* If `batches` is above 0, the rows are dealt into so many, and only this one is visited. */
    int64_t batch, batches;

    /* Unless NULL, it says whether the tile of these rows is worth loading. */
    bool (*wants)(const void *job, int64_t first, int64_t count);

    /* If the job has its own copy of the rows, tile after tile, none are loaded. */
    const void *copy;
    int64_t copy_row_bytes;
} icai_pass;

/* A tile of so many columns is a chunk by itself, or in a separable pass two. */
constexpr int64_t ICAI_MANY_COLUMNS = 2048;

/* From a visit's `first_col` to the next's. It depends on no thread or rank. */
int64_t icai_columns_each_visit(const icai_rows *rows, const icai_pass *pass);

/* Returns the sums, then the maxima or column sums, over all ranks. A reader's first whole pass
 * sets `stored`. */
double *icai_run_pass(icai_call *call, icai_rows *rows, const icai_pass *pass);

#endif
