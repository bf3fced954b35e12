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

/* For moments that stand for this many rows. */
icai_cluster_run icai_new_run(icai_call *call, const icai_clusterer *self, double rows);

typedef struct icai_cluster_goal {
    double tolerance;
    int64_t limit; /* on the run's iterations, those already taken included */
    double
        finest; /* within `tolerance`, the run goes on towards this while its steps shrink fast */
} icai_cluster_goal;

/* What the options ask of a run. */
icai_cluster_goal icai_goal_for(const icai_call *call, const icai_clusterer *self,
                                const icai_cluster_run *run);

/* Fills in `run`, which needs none of the scratch taken meanwhile. Without a start, it goes on from
 * where it stopped; that is not for an objective that may rise. */
void icai_alternate(icai_call *call, const icai_clusterer *self, icai_rows *rows,
                    const icai_partition *start, icai_cluster_goal goal, icai_cluster_run *run);

/* A run that ends where it starts, with every row in one cluster. */
icai_cluster_run icai_single_cluster(icai_call *call, const icai_clusterer *self);

icai_rule icai_rule_from(const icai_clusterer *self, int64_t count, const icai_quadric *costs);

/* The rule, and any gate, that the fit to some clusters makes. */
icai_partition icai_next_partition(icai_call *call, const icai_clusterer *self,
                                   const icai_clusters *clusters);

/* In the caller's units; it can overflow. */
static inline double icai_own_objective(const icai_clusterer *self, double objective)
{
    return self->factor * objective + self->offset;
}

#endif
