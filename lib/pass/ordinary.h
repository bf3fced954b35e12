/* What the ordinary rows, those that are not distant, say about a direction that distant rows take.
 * Rows and directions are given in the bulk's coordinates z. */
#ifndef ICAI_ORDINARY_H
#define ICAI_ORDINARY_H

#include "pass/bulk.h"

/* Trimming leaves the bulk's z slightly correlated, so these rows are whitened afresh. */
typedef struct icai_ordinary {
    icai_mat variances;  /* of r */
    icai_mat covariance; /* of z */
    icai_mat white;      /* a sample of the rows, in their order */
    icai_mat whitener;   /* from z to those */
    icai_mat off_span;   /* orthonormal directions of z in which they do not vary */
} icai_ordinary;

/* Those of the bulk's sample that are within `radius`. */
icai_ordinary icai_ordinary_rows(icai_call *call, const icai_bulk_frame *bulk, double radius);

/* Whether a direction leaves the ordinary rows' span. */
bool icai_adds_dimension(const icai_ordinary *rows, icai_mat direction);

/* The rest take a unit axis in the rows' own white coordinates, which this gives. */
icai_mat icai_white_axis(icai_call *call, const icai_ordinary *rows, icai_mat direction);

bool icai_has_heavy_tails(icai_call *call, const icai_ordinary *rows, icai_mat axis);

/* Whether the rows that reach furthest along the axis lie on it, as a source's peaks do. */
bool icai_tail_follows(icai_call *call, const icai_ordinary *rows, icai_mat axis);

/* Whether the coordinate along the axis is independent of the others. */
bool icai_is_independent(icai_call *call, const icai_ordinary *rows, icai_mat axis);

#endif
