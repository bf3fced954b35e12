/* The neural rule dW = g (v' - g' W), with g = f(W v), applied one row at a time. */
#ifndef ICAI_HEBB_H
#define ICAI_HEBB_H

#include "pass/signal.h"

/* The value is the sign of the kurtosis that each f suits. */
typedef enum icai_neuron {
    ICAI_SUB_GAUSSIAN = -1, /* tanh y */
    ICAI_LINEAR = 0,        /* y: Oja's subspace rule */
    ICAI_SUPER_GAUSSIAN = 1 /* y - tanh y */
} icai_neuron;

/* The steps shrink on a fixed schedule and never settle, so the batch update is asked only to be
 * this small at the end. Fits to four Laplace sources end under 0.004. */
#define ICAI_ONLINE_TOLERANCE 0.05

/* Trains `w` in place on the signal's z, for at most `most_epochs`; returns how many it took. */
int64_t icai_learn_online(icai_call *call, const icai_signal *signal, icai_neuron neuron,
                          int64_t most_epochs, icai_mat w);

#endif
