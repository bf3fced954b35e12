/* Fuzzy c-varieties, on x itself or on what a regression on the criteria leaves of it. */
#ifndef ICAI_VARIETIES_H
#define ICAI_VARIETIES_H

#include "stages/components.h"

/* What is left of x in a cluster: (x - center) - slopes (y - its center). */
typedef struct icai_remainder {
    icai_mat slopes; /* variables by criteria */
    icai_mat map;    /* (I, -slopes) */
    icai_mat covariance;
} icai_remainder;

icai_remainder icai_remainder_of(icai_call *call, const icai_moments *moments, int64_t variables);

/* Stores the slopes in the caller's units. */
void icai_store_slopes(icai_call *call, const ica_model *draft, const icai_local *local,
                       icai_mat slopes, icai_cluster *cluster);

/* The criteria are taken out if `stats` has any. `rank` is that of what is left, or -1 if it was
 * not judged because no component is wanted. */
ica_model *icai_draft_varieties(icai_call *call, icai_column_stats *stats, int64_t clusters,
                                int64_t rank);

#endif
