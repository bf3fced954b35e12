/* Telling outputs apart by their autocorrelations, which is all that SOBI can do. */
#ifndef ICAI_SPECTRA_H
#define ICAI_SPECTRA_H

#include "pass/lagged.h"

/* The lags that the option asks for, from 1. */
icai_lag_spec icai_chosen_lags(icai_call *call);

/* Those lags by the rows of w, which have length 1. */
icai_mat icai_autocorrelations(icai_call *call, const icai_signal *signal, icai_mat w);

/* 1 for each output whose autocorrelations cannot be told from some other's, else 0. */
icai_mat icai_same_spectrum(icai_call *call, icai_mat autocorrelations, double rows);

#endif
