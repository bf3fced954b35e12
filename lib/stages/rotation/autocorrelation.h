/* Neighbouring rows of a slow or narrow-band output say much the same, so a mean over them varies
 * more than one over independent rows. Its variance's factor is the output's inflation. */
#ifndef ICAI_AUTOCORRELATION_H
#define ICAI_AUTOCORRELATION_H

#include "pass/signal.h"

/* From a few tiles: a generous bound for each row of `w`, or 1 if it shows no autocorrelation. */
icai_mat icai_bound_inflation(icai_call *call, icai_signal *signal, icai_mat w);

/* From those bounds: the likely inflation of a mean of two outputs' product. */
double icai_pair_inflation(icai_mat bounds, int64_t i, int64_t j);

/* Replaces the bounds of the marked outputs by measurements. */
void icai_measure_inflation(icai_call *call, icai_signal *signal, icai_mat w, icai_mat marks,
                            icai_mat inflation);

#endif
