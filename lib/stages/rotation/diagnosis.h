/* What a rotation tells about its components, and the flags that follow. */
#ifndef ICAI_DIAGNOSIS_H
#define ICAI_DIAGNOSIS_H

#include "stages/components.h"
#include "stages/rotation/solver.h"

/* `order` is that of the stored components, and `size` the cluster's share of the rows. */
void icai_store_diagnosis(icai_call *call, const icai_solution *solution, const int64_t *order,
                          const icai_column_stats *stats, double size, icai_cluster *cluster);

#endif
