/* Where a clustering starts, and how well its starts agree. All of it works on a sample. */
#ifndef ICAI_STARTS_H
#define ICAI_STARTS_H

#include "stages/clustering/clustering.h"

typedef struct icai_nursery {
    icai_rows rows;
    icai_mat values;  /* of every rank's rows */
    icai_mat weights; /* the same, as a vector */
} icai_nursery;

/* All the rows if they are few. */
icai_nursery icai_new_nursery(icai_call *call, const icai_clusterer *self);

icai_partition icai_random_start(icai_call *call, const icai_clusterer *self,
                                 icai_nursery *nursery);

/* Fits each cluster to the neighbours of a row that the earlier ones explain badly. */
icai_partition icai_local_start(icai_call *call, const icai_clusterer *self, icai_nursery *nursery);

/* Sets each row's label to the cluster that charges it least. */
void icai_label_rows(icai_call *call, icai_nursery *nursery, const icai_rule *rule,
                     int16_t *labels);

/* 1 for the same partition, about 0 for unrelated ones. */
double icai_adjusted_rand(icai_call *call, const icai_nursery *nursery, int64_t clusters,
                          const int16_t *one, const int16_t *other);

#endif
