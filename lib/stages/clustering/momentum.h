/* Nesterov's momentum on a clustering's rule. The plain iteration of a likelihood creeps, since
 * memberships and fits each hold the other back. Any extrapolated rule is still a rule. */
#ifndef ICAI_MOMENTUM_H
#define ICAI_MOMENTUM_H

#include "stages/clustering/clusterer.h"

typedef struct icai_momentum {
    icai_mat last; /* the numbers of the previous fit, in a row */
    double objective;
    int64_t steps; /* since the objective last rose */
} icai_momentum;

icai_momentum icai_new_momentum(icai_call *call, const icai_clusterer *self);

/* Moves a fit on by a share of its change since the last one, unless the step must be `plain`.
 * Returns whether it did. */
bool icai_extrapolate(icai_call *call, icai_momentum *momentum, int64_t clusters, bool plain,
                      icai_cluster_fit *fit);

#endif
