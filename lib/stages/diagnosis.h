/* What a rotation tells about its components, and the flags that follow. */
#ifndef ICAI_DIAGNOSIS_H
#define ICAI_DIAGNOSIS_H

#include "stages/components.h"
#include "stages/solver.h"

/* `rows` is the cluster's number of observations, and `order` that of the stored components. */
void icai_store_diagnosis(icai_call *call, const icai_solution *solution, const int64_t *order,
                          double rows, icai_cluster *cluster);

#endif
