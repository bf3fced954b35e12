/* The first part of a search by Fast ICA or Infomax, from a random start to near an optimum. */
#ifndef ICAI_APPROACH_H
#define ICAI_APPROACH_H

#include "stages/rotation/contrast.h"

static inline bool icai_is_approaching(const icai_solution *solution)
{
    return solution->phase == ICAI_SEARCHING || solution->phase == ICAI_ANNEALING;
}

/* From an orthogonal W, takes fixed-point steps while they gain, and anneals if the outputs stay
 * dependent. On a sample, any outcome but ICAI_FOUND_SOURCES leaves the rest to more rows. */
icai_outcome icai_approach(icai_call *call, icai_contrast g, icai_signal *signal, icai_goal goal,
                           icai_solution *solution);

#endif
