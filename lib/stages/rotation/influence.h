/* Whether distant rows have swayed a rotation. A source's peaks do not: without them the other
 * outputs stay as they were. A fault has taken an output, so without it they move. */
#ifndef ICAI_INFLUENCE_H
#define ICAI_INFLUENCE_H

#include "stages/components.h"
#include "stages/rotation/solver.h"

typedef enum icai_influence {
    ICAI_UNMOVED,
    ICAI_AMONG_NOISE, /* none moves, but some are Gaussian without those rows */
    ICAI_LEAKING,     /* none moves, but one holds a part of another */
    ICAI_MOVED
} icai_influence;

/* Solves again from the fitted components, on the rows of `near` alone. */
icai_influence icai_influence_of_distant_rows(icai_call *call, const icai_method *method,
                                              const icai_cluster *fitted,
                                              const icai_column_stats *all,
                                              icai_column_stats *near);

#endif
