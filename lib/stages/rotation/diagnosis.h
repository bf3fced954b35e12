/* What a rotation tells about its components, and the flags that follow. */
#ifndef ICAI_DIAGNOSIS_H
#define ICAI_DIAGNOSIS_H

#include "stages/components.h"
#include "stages/rotation/solver.h"

/* Whether a few rows may hold most of some output's variance. */
bool icai_hints_at_faults(const icai_solution *solution);

/* `order` is that of the stored components, and `size` the cluster's share of the rows. */
void icai_store_diagnosis(icai_call *call, const icai_solution *solution, const int64_t *order,
                          const icai_column_stats *stats, double size, icai_cluster *cluster);

#endif
