/* The fused pass that scores a signal's outputs. */
#ifndef ICAI_SCORE_H
#define ICAI_SCORE_H

#include "pass/signal.h"

typedef struct icai_request {
    icai_contrast_kind contrast;
    bool against_signal; /* `cross` is with z, not with y */
    bool curvature;
    bool products;

    /* If `batches` is above 0, the signal's rows are dealt into so many, each an equal run of whole
     * tiles, and only this one is scored. */
    int64_t batch, batches;
} icai_request;

/* Weighted means for y = W z. A vector has an entry for each row of W. */
typedef struct icai_scores {
    icai_mat value;      /* G(y) */
    icai_mat derivative; /* g'(y) */
    icai_mat fourth;     /* y^4 */
    icai_mat cross;      /* g(y) y' */
    icai_mat curvature;  /* g'(y_i) y_j^2 */
    icai_mat products;   /* g(y) g(y)' */
    double noise;        /* about the most that rounding has added to an entry of `cross` */
} icai_scores;

icai_scores icai_score(icai_call *call, icai_signal *signal, icai_mat w, icai_request request);

/* A cheap pass, after which the signal knows its weight and any cache is full. */
void icai_fill_cache(icai_call *call, icai_signal *signal);

/* Whether a residual with this noise is surely within the tolerance. If float32 is too coarse ever
 * to show that, later passes turn to double. */
bool icai_has_converged(icai_call *call, icai_signal *signal, double residual, double noise,
                        double tolerance);

#endif
