/* The search for a clustering: its starts on a sample, and the best one's run on all the rows. */
#ifndef ICAI_SEARCH_H
#define ICAI_SEARCH_H

#include "stages/clustering/alternation.h"
#include "stages/clustering/sample.h"

typedef struct icai_clustering {
    icai_cluster_run run;
    icai_start_sample sample;
    icai_mat agreement; /* absent after a single start */
    bool unconfirmed;   /* of several starts, no other found the same clusters */
} icai_clustering;

icai_clustering icai_search_clusters(icai_call *call, const icai_clusterer *self);

/* Whether a cluster has too few rows to fit. */
bool icai_is_degenerate(const icai_clusterer *self, const icai_moments *moments);

#endif
