/* The rows on which a clustering tries its starts. Their number does not grow with the data's. */
#ifndef ICAI_SAMPLE_H
#define ICAI_SAMPLE_H

#include "pass/column_stats.h"

typedef struct icai_start_sample {
    icai_rows rows;
    icai_mat values;     /* of every rank's rows */
    icai_mat weights;    /* the same, as a vector */
    double observations; /* that its sums are worth */
    bool whole;          /* it is all the rows */
} icai_start_sample;

/* About `wanted` rows, or all of them if they are few. */
icai_start_sample icai_new_start_sample(icai_call *call, icai_column_stats *stats, int64_t wanted);

#endif
