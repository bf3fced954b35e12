/* What a pass over a signal is asked to score. */
#ifndef ICAI_REQUEST_H
#define ICAI_REQUEST_H

#include "kernels/kernels.h"

typedef struct icai_request {
    icai_contrast_kind contrast;
    bool against_signal; /* `cross` is with z, not with y */
    bool curvature;
    bool products;

    /* If `batches` is above 0, the signal's rows are dealt into so many, each an equal run of whole
     * tiles, and only this one is scored. */
    int64_t batch, batches;
} icai_request;

#endif
