/* What Infomax borrows from Fast ICA. */
#ifndef ICAI_FASTICA_H
#define ICAI_FASTICA_H

#include "stages/solver.h"

/* Symmetric fixed-point steps with log cosh, for as long as they gain quickly. */
void icai_warm_up(icai_call *call, icai_signal *signal, icai_goal goal, icai_solution *solution);

#endif
