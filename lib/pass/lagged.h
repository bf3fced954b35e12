/* Covariances between rows that lie some way apart, for rows that are in order. */
#ifndef ICAI_LAGGED_H
#define ICAI_LAGGED_H

#include "pass/signal.h"

typedef struct icai_lag_spec {
    const int64_t *lags; /* ascending, and none negative */
    int64_t count;
    bool diagonal;     /* each output with itself only */
    int64_t most_rows; /* unless 0, only so many count, in a few stretches near the start */
    ica_type precision;
} icai_lag_spec;

/* For y = W z, row k holds the mean of y(t) y(t - lags[k])', row after row, or just its diagonal.
 *
 * A pair weighs the geometric mean of its rows' weights. So a masked or dropped row keeps its place
 * in time, and is in no pair. A lag with no pairs gives zeros. The rows may not be a sample. */
icai_mat icai_lagged_covariances(icai_call *call, const icai_signal *signal, icai_mat w,
                                 icai_lag_spec spec);

#endif
