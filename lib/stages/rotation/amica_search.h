/* The course of an AMICA fit: one model, then several, then rounds of rejection. */
#ifndef ICAI_AMICA_SEARCH_H
#define ICAI_AMICA_SEARCH_H

#include "stages/rotation/amica_solver.h"

typedef struct icai_amica_result {
    icai_amica_fit fit;
    double gain; /* in mean log-likelihood, of several models over one */
} icai_amica_result;

typedef struct icai_amica_task {
    icai_mat start; /* of the single model */
    int64_t models;
    icai_mixture earlier; /* if present, the start of several, in place of random ones */
    int64_t limit;        /* on the iterations: of one model, of several, and of each round */
} icai_amica_task;

/* It prepares the signal. `share` is that of the call's progress. */
icai_amica_result icai_search_amica(icai_call *call, icai_signal *signal, icai_amica_task task,
                                    double share);

#endif
