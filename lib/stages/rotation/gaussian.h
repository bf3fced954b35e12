/* Which outputs cannot be told from Gaussian noise. */
#ifndef ICAI_GAUSSIAN_H
#define ICAI_GAUSSIAN_H

#include "stages/rotation/solver.h"

/* 1 for each such output, else 0. `w` has unit rows, and `logcosh` their mean log cosh. If they are
 * fewer than the signal's directions, the search is taken to have had the others too. `rows` is the
 * number of observations, before any allowance for autocorrelation. */
icai_mat icai_gaussian_like(icai_call *call, icai_signal *signal, icai_mat w, icai_mat logcosh,
                            double rows);

#endif
