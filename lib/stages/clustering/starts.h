/* Where a clustering starts. */
#ifndef ICAI_STARTS_H
#define ICAI_STARTS_H

#include "stages/clustering/clusterer.h"
#include "stages/clustering/sample.h"

/* Start number `index` on the sample. Its kind follows from that. */
icai_partition icai_start(icai_call *call, const icai_clusterer *self, icai_start_sample *sample,
                          int64_t index);

#endif
