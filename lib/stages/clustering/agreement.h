/* Comparing the partitions that starts end in. */
#ifndef ICAI_AGREEMENT_H
#define ICAI_AGREEMENT_H

#include "stages/clustering/sample.h"

/* Sets each row's label to the cluster in which its cost is least. */
void icai_label_rows(icai_call *call, icai_start_sample *sample, const icai_rule *rule,
                     int16_t *labels);

/* 1 for the same partition, about 0 for unrelated ones. */
double icai_adjusted_rand(icai_call *call, const icai_start_sample *sample, int64_t clusters,
                          const int16_t *one, const int16_t *other);

#endif
