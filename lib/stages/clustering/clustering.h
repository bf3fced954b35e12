/* The loop that every clustering shares: fit each cluster from its moments, let the fits share out
 * the rows, and measure the moments again. Each round is one pass, and no membership is stored. */
#ifndef ICAI_CLUSTERING_H
#define ICAI_CLUSTERING_H

#include "stages/clustering/search.h"

/* Sets `stats`, a new `draft`, and `spec`. */
void icai_begin_clustering(icai_call *call, icai_clusterer *self, icai_column_stats *stats,
                           int64_t clusters, bool covariance);

/* Fills in the draft. Returns the clusters' standardized moments, with their gate if there is one.
 */
icai_clusters icai_store_clustering(icai_call *call, const icai_clusterer *self,
                                    icai_clustering *found);

#endif
