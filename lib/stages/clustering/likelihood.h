/* A mixture of regressions with a gate (Jacobs, Jordan, Nowlan and Hinton 1991, "Adaptive mixtures
 * of local experts"), on standardized columns. */
#ifndef ICAI_LIKELIHOOD_H
#define ICAI_LIKELIHOOD_H

#include "stages/clustering/clusterer.h"
#include "stages/clustering/gate.h"
#include "stages/projection/ridge.h"

/* A cluster's regression. Under the automatic ridge it departs from the global one only as far as
 * its own rows warrant. */
icai_ridge_fit icai_cluster_regression(icai_call *call, const icai_moments *moments,
                                       icai_mat global_slopes, double rows);

typedef struct icai_regime {
    icai_ridge_fit fit;
    icai_mat errors;  /* the map from a row to them */
    icai_mat scatter; /* their covariance, with what the penalties add */
} icai_regime;

typedef struct icai_mixture {
    const icai_regime *regimes;
    icai_quadric *costs; /* minus the log density of y given x */
    icai_gate_step gate;
    double evidence;
} icai_mixture;

icai_mixture icai_fit_mixture(icai_call *call, const icai_column_stats *stats,
                              const icai_clusters *clusters, icai_mat global_slopes);

/* The objective is minus the log evidence for each row. */
icai_cluster_fit icai_fit_likelihood(icai_call *call, const icai_clusterer *self,
                                     const icai_clusters *clusters);

#endif
