/* Infomax's solver, which also gives AMICA its start. */
#ifndef ICAI_INFOMAX_H
#define ICAI_INFOMAX_H

#include "stages/rotation/solver.h"

icai_outcome icai_solve_infomax(icai_call *call, icai_signal *signal, icai_goal goal,
                                icai_solution *solution);

#endif
