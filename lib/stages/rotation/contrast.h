/* Fast ICA's measures of non-Gaussianity. */
#ifndef ICAI_MEASURE_H
#define ICAI_MEASURE_H

#include "stages/rotation/lbfgs.h"

/* G(y) is the kind's function of gain y, over gain. */
typedef struct icai_measure {
    icai_contrast kind;
    double gain;
} icai_measure;

icai_measure icai_chosen_measure(const icai_call *call);

bool icai_is_plain_logcosh(icai_measure g);

/* E[G] for a Gaussian. */
double icai_gaussian_value(icai_measure g);

/* Whether over a fifth of the outputs have an E[G] that this many Gaussian rows would give. */
bool icai_is_lost(icai_measure g, const icai_scores *scores, double rows);

icai_scores icai_score_by(icai_call *call, icai_measure g, icai_signal *signal, icai_mat w,
                          icai_request request);

/* The loss is minus the summed distances from Gaussian, and the gradient the skew part of the
 * signed E[g(y) y']. */
icai_slope icai_slope_by(icai_call *call, icai_measure g, const icai_scores *scores,
                         icai_mat signs);

#endif
