/* Grouping the components of many runs, with at most one from each run in a group. */
#ifndef ICAI_GROUPS_H
#define ICAI_GROUPS_H

#include "linalg/matrix.h"

/* A row, or an entry, for each group; the most stable come first. */
typedef struct icai_groups {
    icai_mat centers;    /* of length 1, and linearly independent */
    icai_mat recurrence; /* the share of the runs that have a member in it */
    icai_mat stability; /* the mean absolute correlation of the centre with each run's best match */
} icai_groups;

/* The groups that at least half of the runs share. `components` holds each run's square unmixing of
 * a white signal in turn, with rows of length 1. Time and memory are linear in the runs. */
icai_groups icai_recurring_groups(icai_call *call, icai_mat components);

/* Those that `order` lists. */
icai_groups icai_groups_in_order(icai_call *call, icai_groups groups, const int64_t *order,
                                 int64_t count);

#endif
