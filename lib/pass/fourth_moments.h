/* Every distinct fourth moment of some outputs: about N^4 / 24 of them. */
#ifndef ICAI_FOURTH_MOMENTS_H
#define ICAI_FOURTH_MOMENTS_H

#include "pass/signal.h"

/* For i <= j <= k <= l. Each j has a block, with a row for each i and a column for each (k, l). */
typedef struct icai_fourth_moments {
    int64_t size;
    const int64_t *blocks; /* where each begins, and the last ends */
    const double *values;
} icai_fourth_moments;

/* Of y = W z. */
icai_fourth_moments icai_fourth_moments_of(icai_call *call, const icai_signal *signal, icai_mat w,
                                           ica_type precision);

/* The weighted mean of y_a y_b y_c y_d, for a <= b and c <= d. */
double icai_fourth_moment(const icai_fourth_moments *moments, int64_t a, int64_t b, int64_t c,
                          int64_t d);

#endif
