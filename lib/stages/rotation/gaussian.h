/* Which outputs are too near to Gaussian for the rows to tell them apart. */
#ifndef ICAI_GAUSSIAN_H
#define ICAI_GAUSSIAN_H

#include "stages/rotation/solver.h"

/* 1 for each output that a search through noise would explain, else 0. `w` has unit rows, and
 * `logcosh` their mean log cosh. If they are fewer than the signal's directions, the search is
 * taken to have had the others too. `rows` is the number of observations, before any allowance for
 * autocorrelation. */
icai_mat icai_gaussian_like(icai_call *call, icai_signal *signal, icai_mat w, icai_mat logcosh,
                            double rows);

/* 1 for each output that the data does not tell from some other, else 0. A second estimate checks
 * those whose standard errors are large. The solution's output statistics must be current. */
icai_mat icai_undetermined(icai_call *call, const icai_method *method, icai_signal *signal,
                           const icai_solution *solution, double rows);

#endif
