/* Passes that count, sample and name the rows that are far from the rest. */
#ifndef ICAI_DISTANT_H
#define ICAI_DISTANT_H

#include "pass/rows.h"

/* Shell s holds the rows outside a fence whose squared distance is from 2^s to 2^(s + 1), so the
 * distance doubles every two shells. The last also holds all that are further. */
enum { ICAI_SHELLS = 62 };

typedef struct icai_shells {
    double rows[ICAI_SHELLS];
    double weight[ICAI_SHELLS];
} icai_shells;

const icai_shells *icai_count_shells(icai_call *call, icai_rows *rows, const icai_fence *metric);

/* Every rank's rows from shell `first` on, with the weights as a last column. Crowded shells are
 * thinned, and their rows weigh as much more. */
icai_mat icai_sample_shells(icai_call *call, icai_rows *rows, const icai_fence *metric,
                            const icai_shells *shells, int64_t first);

/* The rows outside a fence, of which there are at most `most`, as the array "outlier_rows". */
icai_mat icai_stretches_outside(icai_call *call, icai_rows *rows, const icai_fence *fence,
                                int64_t most);

#endif
