/* The number of principal components at which the recurring sources stop growing. */
#ifndef ICAI_STABLE_ORDER_H
#define ICAI_STABLE_ORDER_H

#include "model/model.h"
#include "stages/rotation/solver.h"

/* Narrows a signal whose principal components come first. The draft gets the order and its curve.
 */
void icai_narrow_to_stable_order(icai_call *call, const icai_method *method, icai_signal *signal,
                                 double observations, double share, ica_model *draft);

#endif
