/* Recognising a mixture with delays or echoes, which no unmixing matrix undoes. */
#ifndef ICAI_DELAYS_H
#define ICAI_DELAYS_H

#include "pass/signal.h"

/* Whether each of the strongest outputs still follows another at some lag. The signal's directions
 * are the outputs, strongest first, as in `kurtosis`. */
bool icai_has_delays(icai_call *call, const icai_signal *outputs, icai_mat kurtosis);

#endif
