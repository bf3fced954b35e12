/* Regression-PCA from moments, for all the rows or for one cluster. */
#ifndef ICAI_REGRESSION_H
#define ICAI_REGRESSION_H

#include "stages/components.h"

/* In the paper's letters, with one vector a row: z = L x, w = M y, and E[z w'] = diag(s). */
typedef struct icai_regression {
    icai_mat l;
    icai_mat m;
    icai_mat s;
    icai_mat slopes; /* criteria by variables: M' diag(s) L */
} icai_regression;

/* Least squares with at most `count` components, given any whitener of x. */
icai_regression icai_regress(icai_call *call, const icai_moments *moments, icai_mat whitener,
                             int64_t count);

/* The leading `count` principal components of the criteria as these slopes fit them. */
icai_regression icai_reduce_rank(icai_call *call, const icai_moments *moments, icai_mat slopes,
                                 int64_t count);

/* Stores the regression and its components. */
void icai_store_regression(icai_call *call, const ica_model *draft, icai_cluster *cluster,
                           const icai_local *local, const icai_regression *fit);

/* Measures how well the finished draft predicts from x alone. */
void icai_store_r2(icai_call *call, ica_model *draft, icai_column_stats *stats);

#endif
