/* Every process generates all the rows, so that it can fit them alone too, and takes its share. */
#ifndef SHARD_H
#define SHARD_H

#include <ica/ica_mpi.h>

#include "support.h"

extern int rank, ranks;

/* While it is set, this process's BLAS and LAPACK give other, equally right answers. */
extern bool has_other_blas;

/* Runs the tests between MPI's start and end. */
#define RUN_ON_RANKS(tests) (begin_ranks(), end_ranks(cmocka_run_group_tests(tests, NULL, NULL)))
void begin_ranks(void);
int end_ranks(int failures);

/* This process's rows, where process r has a share of shares[r]. */
planted shard_of(planted whole, const double *shares);

void assert_same_on_all_ranks(uint64_t value);

#endif
