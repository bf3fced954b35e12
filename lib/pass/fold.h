/* The folds of a cross-validation. A row outside the part in use gets weight 0, so none is copied.
 */
#ifndef ICAI_FOLD_H
#define ICAI_FOLD_H

#include "core/random.h"

typedef struct icai_fold {
    int64_t count; /* 0 if the rows are not split */
    int64_t index;
    bool held_out; /* the rows of this fold count; otherwise all the others do */
    uint64_t seed;
    int64_t block; /* above 1, so many rows in turn stay together, and count as one below */
} icai_fold;

/* Each run of `count` rows gives one to each fold, from a place chosen by hash. So the folds are of
 * equal size, and follow no period in the data. */
static inline bool icai_fold_keeps(const icai_fold *fold, int64_t global_row)
{
    uint64_t count = (uint64_t)fold->count,
             row = (uint64_t)(fold->block > 1 ? global_row / fold->block : global_row);
    uint64_t own = (icai_hash(fold->seed, row / count) % count + row) % count;
    return (own == (uint64_t)fold->index) == fold->held_out;
}

#endif
