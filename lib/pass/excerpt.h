/* A few stretches of consecutive rows, spread evenly over a signal and held by every rank. */
#ifndef ICAI_EXCERPT_H
#define ICAI_EXCERPT_H

#include "pass/signal.h"

/* Each stretch is a tile of doubles: the outputs, and then a column with 1 for a row that counts.
 * Those rows count equally, and the others hold zeros. */
typedef struct icai_excerpt {
    int64_t stretches;
    int64_t outputs;
    double *values;
} icai_excerpt;

/* For y = W z, with a mean of 0 over the excerpt. The signal's rows may not be a sample. */
icai_excerpt icai_excerpt_of(icai_call *call, const icai_signal *signal, icai_mat w);

static inline double *icai_in_stretch(const icai_excerpt *excerpt, int64_t stretch, int64_t col)
{
    return ICAI_COLUMN(excerpt->values, stretch * (excerpt->outputs + 1) + col);
}

static inline double *icai_counted_in(const icai_excerpt *excerpt, int64_t stretch)
{
    return icai_in_stretch(excerpt, stretch, excerpt->outputs);
}

#endif
