/* What a pass over a signal is asked to score. */
#ifndef ICAI_REQUEST_H
#define ICAI_REQUEST_H

#include "kernels/kernels.h"

typedef struct icai_request {
    icai_contrast_kind contrast;
    bool against_signal; /* `cross` is with z, not with y */
    bool curvature;
    bool products;
} icai_request;

#endif
