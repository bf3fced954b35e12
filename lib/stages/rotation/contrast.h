/* Fast ICA's measures of non-Gaussianity. */
#ifndef ICAI_CONTRAST_H
#define ICAI_CONTRAST_H

#include "stages/rotation/lbfgs.h"

/* G(y) is the kind's function of gain y, over gain. */
typedef struct icai_contrast {
    icai_contrast_kind kind;
    double gain;
} icai_contrast;

icai_contrast icai_chosen_contrast(const icai_call *call);

bool icai_is_plain_logcosh(icai_contrast g);

/* E[G] for a Gaussian. */
double icai_gaussian_value(icai_contrast g);

/* Whether over a fifth of the outputs have an E[G] that this many Gaussian rows would give. */
bool icai_look_gaussian(icai_contrast g, const icai_scores *scores, double rows);

icai_scores icai_score_by(icai_call *call, icai_contrast g, icai_signal *signal, icai_mat w,
                          icai_request request);

/* The loss is minus the summed distances from Gaussian, and the gradient the skew part of the
 * signed E[g(y) y']. */
icai_loss icai_loss_by(icai_call *call, icai_contrast g, const icai_scores *scores, icai_mat signs);

#endif
