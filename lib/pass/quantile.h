/* Order statistics of a small sample. */
#ifndef ICAI_QUANTILE_H
#define ICAI_QUANTILE_H

#include "linalg/matrix.h"

#include <math.h>

/* The value that has this share of the others below it. It reorders them; none may be NaN. */
double icai_quantile(double *values, int64_t count, double share);

/* Where a vector's largest magnitude is. */
static inline int64_t icai_largest_at(icai_mat vector)
{
    int64_t largest = 0;
    for (int64_t i = 1; i < vector.cols; i++)
        largest = fabs(ICAI_AT(vector, 0, i)) > fabs(ICAI_AT(vector, 0, largest)) ? i : largest;
    return largest;
}

/* Each row of `a` less the same row. */
static inline icai_mat icai_less_row(icai_call *call, icai_mat a, icai_mat row)
{
    return icai_plus(call, a, -1, (icai_mat){row.values, a.rows, a.cols, 0, row.col_stride});
}

#endif
