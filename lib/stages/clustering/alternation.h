/* One run of a clustering, from one start. */
#ifndef ICAI_ALTERNATION_H
#define ICAI_ALTERNATION_H

#include "stages/clustering/clusterer.h"

typedef struct icai_cluster_run {
    icai_clusters clusters;
    icai_clusters before; /* the rule of their fit gave `clusters`, unless no step was taken */
    double objective;
    int64_t iterations;
    double residual;
    bool converged;
} icai_cluster_run;

icai_cluster_run icai_new_run(icai_call *call, const icai_clusterer *self);

/* Fills in `run`, which needs none of the scratch taken meanwhile. */
void icai_alternate(icai_call *call, const icai_clusterer *self, icai_rows *rows,
                    icai_partition start, double tolerance, icai_cluster_run *run);

/* A run that ends where it starts, with every row in one cluster. */
icai_cluster_run icai_single_cluster(icai_call *call, const icai_clusterer *self);

icai_rule icai_rule_from(const icai_clusterer *self, int64_t count, const icai_quadric *costs);

/* The rule that the fit to some clusters makes. */
const icai_rule *icai_next_rule(icai_call *call, const icai_clusterer *self,
                                const icai_clusters *clusters);

/* In the caller's units; it can overflow. */
static inline double icai_own_objective(const icai_clusterer *self, double objective)
{
    return self->factor * objective + self->offset;
}

#endif
