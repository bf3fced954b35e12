/* Switching projection pursuit regression: in each cluster, y as a sum of polynomials in the
 * independent components. */
#ifndef ICAI_PURSUIT_H
#define ICAI_PURSUIT_H

#include "stages/components.h"

/* The cluster's components must be stored already. */
void icai_fit_pursuit(icai_call *call, const icai_local *local, int64_t degree,
                      icai_cluster *cluster);

#endif
