/* What a rotation learns from its stored components: their signs, and how they run in time. */
#ifndef ICAI_FINISH_H
#define ICAI_FINISH_H

#include "stages/components.h"
#include "stages/rotation/solver.h"

/* The directions of `stored` are the cluster's components, whose diagnosis is there already. If it
 * flips some, it flips the arrangement's signs too. */
void icai_finish_rotation(icai_call *call, const icai_method *method, const icai_solution *solution,
                          icai_signal *stored, double observations, icai_arrangement sorted,
                          icai_cluster *cluster);

#endif
