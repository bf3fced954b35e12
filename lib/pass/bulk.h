/* The bulk of the rows: a centre and a covariance that a quarter of them cannot move. */
#ifndef ICAI_BULK_H
#define ICAI_BULK_H

#include "pass/column_stats.h"

/* With r = (row - center) scale, z = whitener r is white in the bulk. Sparse columns, and
 * directions in which the bulk does not vary, keep the unit of r. */
typedef struct icai_bulk_frame {
    icai_mat center;
    icai_mat scale; /* 0 for a column that is not examined */
    icai_mat whitener;
    bool whole;      /* no column was passed over for want of rows */
    icai_mat sample; /* some of the rows, in their order, whether near or far */
} icai_bulk_frame;

/* Some of the rows that count, in their order. They are the same whatever the seed, so that every
 * fit to the same data leaves out the same ones. */
icai_mat icai_sample_to_examine(icai_call *call, const icai_column_stats *stats);

/* The whitener has no rows if too few rows count. */
icai_bulk_frame icai_find_bulk(icai_call *call, icai_column_stats *stats);

/* r for the rows of a matrix, kept small enough to square. */
icai_mat icai_in_frame(icai_call *call, const icai_bulk_frame *bulk, icai_mat rows);

#endif
