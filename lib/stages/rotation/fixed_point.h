/* Fast ICA's two textbook iterations. */
#ifndef ICAI_FIXED_POINT_H
#define ICAI_FIXED_POINT_H

#include "stages/rotation/contrast.h"

/* W <- orth(E[g(y) z'] - E[g'(y)] W), from an orthogonal W. If `impatient`, it stops as soon as the
 * steps stall. */
void icai_iterate_symmetric(icai_call *call, icai_measure g, icai_signal *signal, icai_goal goal,
                            bool impatient, icai_solution *solution);

/* The same step on one vector at a time. The iterations are those of the slowest. */
void icai_solve_by_deflation(icai_call *call, icai_signal *signal, icai_goal goal,
                             icai_solution *solution);

#endif
