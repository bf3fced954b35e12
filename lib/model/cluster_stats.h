/* The statistics of some rows under one cluster's weights, for the functions that judge a model. */
#ifndef ICAI_CLUSTER_STATS_H
#define ICAI_CLUSTER_STATS_H

#include "model/model.h"
#include "pass/column_stats.h"

typedef struct icai_cluster_stats {
    icai_column_stats *all;      /* of every row inside the model's fence */
    icai_part part;              /* the cluster's share of those rows */
    const icai_moments *moments; /* the part's, of columns standardized by `all` */
    icai_mat map;                /* from such columns to the cluster's sources */
} icai_cluster_stats;

icai_cluster_stats icai_stats_in_cluster(icai_call *call, const ica_model *model, int64_t cluster,
                                         icai_rows rows);

#endif
