/* Fast ICA's two textbook iterations. */
#ifndef ICAI_FIXED_POINT_H
#define ICAI_FIXED_POINT_H

#include "stages/rotation/contrast.h"

/* W <- orth(E[g(y) z'] - E[g'(y)] W), for an orthogonal W, which spoils the scores. Returns false,
 * and leaves W, if the step is all rounding. */
bool icai_take_symmetric_step(icai_call *call, const icai_scores *scores, icai_mat w);

/* Repeats that step. If `stop_on_stall`, it stops as soon as
 * the steps stall. */
icai_outcome icai_iterate_symmetric(icai_call *call, icai_contrast g, icai_signal *signal,
                                    icai_goal goal, bool stop_on_stall, icai_solution *solution);

/* The same step on one vector at a time. The iterations are those of the slowest. */
icai_outcome icai_solve_by_deflation(icai_call *call, icai_signal *signal, icai_goal goal,
                                     icai_solution *solution);

#endif
