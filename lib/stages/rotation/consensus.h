/* The components that recur over many runs of a rotation, each on its own part of the rows. */
#ifndef ICAI_CONSENSUS_H
#define ICAI_CONSENSUS_H

#include "stages/rotation/groups.h"
#include "stages/rotation/solver.h"

typedef struct icai_consensus {
    icai_groups groups;   /* those that recur, and that the method can tell from noise */
    icai_solution median; /* the iterations, loss and residual of the runs, and no matrices */
} icai_consensus;

/* `observations` are the rows that tests go by, and `share` is that of the call's progress. */
icai_consensus icai_consensus_of(icai_call *call, const icai_method *method,
                                 const icai_signal *signal, int64_t runs, double observations,
                                 double share);

/* The consensus that the options ask for, as a solution. The signal is narrowed to its span. */
icai_solution icai_solve_by_consensus(icai_call *call, const icai_method *method,
                                      icai_signal *signal, double observations, double share);

#endif
