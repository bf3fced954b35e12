/* Judging rank, and making components white. */
#ifndef ICAI_RANK_H
#define ICAI_RANK_H

#include "linalg/orthogonal.h"
#include "stages/components.h"

/* The eigenvectors of x's correlation matrix that stand clear of rounding. Judged there, rank does
 * not depend on the columns' units. */
icai_eigen icai_spectrum_of_x(icai_call *call, const icai_column_stats *stats);

/* The same for the covariance of what some map leaves of standardized x. It may have none. */
icai_eigen icai_spectrum_of(icai_call *call, const icai_column_stats *stats, icai_mat covariance);

/* The size of each column of standardized x in the projection's units. */
icai_mat icai_relative_sizes(icai_call *call, const icai_column_stats *stats, icai_mat units);

/* The principal variances in the projection's units, and the map from standardized x to the leading
 * `count` principal components, of variance 1. */
icai_eigen icai_principal_axes(icai_call *call, icai_eigen spectrum, icai_mat sizes, int64_t count);

/* The nearest map whose outputs are exactly white in the cluster. Directions whose variance is no
 * more than `floor`, or is lost in rounding, are dropped. */
icai_mat icai_whitened(icai_call *call, const icai_local *local, icai_mat map, double floor);

#endif
