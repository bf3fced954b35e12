/* The search for a rotation: its starts, its samples from coarse to fine, and its phases. */
#ifndef ICAI_SEARCH_H
#define ICAI_SEARCH_H

#include "core/tasks.h"
#include "stages/rotation/solver.h"

/* Solves from the given start or, if that is absent, coarse to fine from the best of `restarts`
 * random ones. `share` is that of the call's progress, and `observations` the rows that flags go
 * by. */
icai_solution icai_solve_signal(icai_call *call, const icai_method *method, icai_signal signal,
                                icai_mat start, int64_t limit, double share, double observations);

/* One start, coarse to fine, on a signal that it prepares. */
void icai_solve_once(icai_call *call, const icai_method *method, icai_signal *signal,
                     icai_goal goal, double share, icai_solution *solution);

/* Tasks that each solve the signal, but for their function and job. */
icai_tasks icai_starts_on(const icai_signal *signal, int64_t count, double share);

#endif
