/* Where a clustering starts, and how well its starts agree. All of it works on a sample. */
#ifndef ICAI_STARTS_H
#define ICAI_STARTS_H

#include "stages/clustering/clusterer.h"

typedef struct icai_start_sample {
    icai_rows rows;
    icai_mat values;  /* of every rank's rows */
    icai_mat weights; /* the same, as a vector */
} icai_start_sample;

/* All the rows if they are few. */
icai_start_sample icai_new_start_sample(icai_call *call, const icai_clusterer *self);

icai_partition icai_random_start(icai_call *call, const icai_clusterer *self,
                                 icai_start_sample *sample);

/* Fits each cluster to the neighbours of a row that the earlier ones explain badly. */
icai_partition icai_local_start(icai_call *call, const icai_clusterer *self,
                                icai_start_sample *sample);

/* Sets each row's label to the cluster in which its cost is least. */
void icai_label_rows(icai_call *call, icai_start_sample *sample, const icai_rule *rule,
                     int16_t *labels);

/* 1 for the same partition, about 0 for unrelated ones. */
double icai_adjusted_rand(icai_call *call, const icai_start_sample *sample, int64_t clusters,
                          const int16_t *one, const int16_t *other);

#endif
