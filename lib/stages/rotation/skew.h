/* A guard against the blind spot of even contrasts. */
#ifndef ICAI_SKEW_H
#define ICAI_SKEW_H

#include "stages/rotation/solver.h"

/* Checks a solution against the third moments, and mends it if they show a better one. Returns
 * whether a solve on more rows will need the check again. */
bool icai_correct_by_skew(icai_call *call, const icai_method *method, icai_signal *signal,
                          icai_goal goal, icai_solution *solution);

#endif
