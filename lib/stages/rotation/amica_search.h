/* The course of an AMICA fit: one model, then several, then rounds of rejection. */
#ifndef ICAI_AMICA_SEARCH_H
#define ICAI_AMICA_SEARCH_H

#include "stages/rotation/amica_solver.h"

typedef struct icai_amica_result {
    icai_amica_fit fit;
    double gain; /* in mean log-likelihood, of several models over one */
} icai_amica_result;

/* From an unmixing of a prepared signal. `share` is that of the call's progress. */
icai_amica_result icai_search_amica(icai_call *call, icai_signal *signal, icai_mat start,
                                    int64_t models, int64_t limit, double share);

#endif
