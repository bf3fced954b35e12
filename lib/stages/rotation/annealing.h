/* Fast ICA's search among dependent outputs, by steps on batches of rows. */
#ifndef ICAI_ANNEALING_H
#define ICAI_ANNEALING_H

#include "stages/rotation/solver.h"

/* Whether there are components enough, iterations enough left, and rows enough here or to follow.
 */
bool icai_can_anneal(const icai_signal *signal, icai_goal goal, const icai_solution *solution);

/* Takes an orthogonal W near a good optimum of log cosh, and counts each pass over the rows as an
 * iteration. Does nothing with too few of either, or if memory_limit cannot hold a reader's rows.
 */
void icai_anneal(icai_call *call, const icai_signal *signal, icai_goal goal,
                 icai_solution *solution);

#endif
