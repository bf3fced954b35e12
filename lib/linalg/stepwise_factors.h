/* Triangular factors of any order, by steps that are short enough to cancel between. */
#ifndef ICAI_STEPWISE_FACTORS_H
#define ICAI_STEPWISE_FACTORS_H

#include "linalg/matrix.h"

/* Takes the lower triangle to the inverse of its Cholesky factor. Returns LAPACK's info. */
int icai_invert_cholesky(icai_call *call, icai_mat positive);

/* Leaves the pivots of Gaussian elimination on the diagonal. */
void icai_eliminate(icai_call *call, icai_mat a);

#endif
