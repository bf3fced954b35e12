/* The loop that every clustering shares: fit each cluster from its moments, let the fits share out
 * the rows, and measure the moments again. Each round is one pass, and no membership is stored. */
#ifndef ICAI_CLUSTERING_H
#define ICAI_CLUSTERING_H

#include "stages/clustering/clusterer.h"

/* Sets `stats`, a new `draft`, and `spec`. */
void icai_begin_clustering(icai_call *call, icai_clusterer *self, icai_column_stats *stats,
                           int64_t clusters, bool covariance);

/* What the option or the given start asks for. */
int64_t icai_clusters_wanted(const icai_call *call, int64_t automatic);

/* Runs the starts, finishes the best on all the rows, and fills in the draft. */
ica_model *icai_cluster_rows(icai_call *call, const icai_clusterer *self);

#endif
