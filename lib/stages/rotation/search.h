/* The search for a rotation: its starts, its samples from coarse to fine, and its phases. */
#ifndef ICAI_SEARCH_H
#define ICAI_SEARCH_H

#include "stages/rotation/solver.h"

/* Solves from the given start or, if that is absent, coarse to fine from the best of `restarts`
 * random ones. `share` is that of the call's progress, and `observations` the rows that flags go
 * by. */
icai_solution icai_solve_signal(icai_call *call, const icai_method *method, icai_signal signal,
                                icai_mat start, int64_t limit, double share, double observations);

#endif
