/* The inverse Cholesky factor without LAPACK, so that a task on a worker need not wait for it. */
#ifndef ICAI_SMALL_CHOLESKY_H
#define ICAI_SMALL_CHOLESKY_H

#include "linalg/matrix.h"

/* Up to this order, plain loops take no longer than LAPACK's unblocked routines and their lock. */
enum { ICAI_SMALL_CHOLESKY = 24 };

/* In place, on the lower triangle of a matrix without gaps. As LAPACK's info, it returns 0, or the
 * order of the first block that is not positive. */
int icai_invert_small_cholesky(icai_mat a);

#endif
