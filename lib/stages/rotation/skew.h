/* A guard against the blind spot of even contrasts. */
#ifndef ICAI_SKEW_H
#define ICAI_SKEW_H

#include "stages/rotation/solver.h"

/* Checks a solution against the third moments, and mends it if they show a better one. Returns
 * whether a solve on more rows will need the check again. */
bool icai_correct_by_skew(icai_call *call, const icai_method *method, icai_signal *signal,
                          icai_goal goal, icai_solution *solution);

/* 1 for each marked output that its third moments show to be a source, else 0. `inflation` is that
 * of autocorrelation.h. */
icai_mat icai_skewed_sources(icai_call *call, icai_signal *signal, icai_mat w, icai_mat marks,
                             icai_mat inflation);

#endif
