/* A fault in a single column, such as an electrode's pop, may be too near, or fade too smoothly,
 * for the screening to see. But it takes an output, and then no other output uses that column. */
#ifndef ICAI_POPS_H
#define ICAI_POPS_H

#include "stages/components.h"

typedef struct icai_pops {
    icai_outsiders rows;     /* the peaks of such outputs */
    icai_column_stats *rest; /* of the other rows; NULL if there are no such outputs */
    bool scattered;          /* over so many stretches that they may be a column's own tail */
    bool remote;             /* so far out that they are in doubt even if no other output moves */
} icai_pops;

/* The peaks are the rows beyond `reach` deviations of the others. */
icai_pops icai_find_pops(icai_call *call, const icai_cluster *fitted, icai_column_stats *all,
                         double reach);

#endif
