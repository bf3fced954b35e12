/* The published objective of local regression-PCA, and its variant on the residuals. */
#ifndef ICAI_PAPER_H
#define ICAI_PAPER_H

#include "stages/clustering/clusterer.h"

typedef struct icai_local_regression {
    icai_clusterer base;
    int64_t components;
    int64_t terms;
    double alpha;
    double lambda;
} icai_local_regression;

/* Each takes an icai_local_regression. */
icai_cluster_fit icai_fit_paper(icai_call *call, const icai_clusterer *base,
                                const icai_clusters *clusters);
icai_cluster_fit icai_fit_residual(icai_call *call, const icai_clusterer *base,
                                   const icai_clusters *clusters);
icai_quadric icai_regression_misfit(icai_call *call, const icai_clusterer *base,
                                    const icai_moments *moments);

#endif
