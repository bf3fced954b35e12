/* Eigenvectors of any order, by steps that are short enough to cancel between. */
#ifndef ICAI_STEPWISE_EIGEN_H
#define ICAI_STEPWISE_EIGEN_H

#include "linalg/matrix.h"

/* As icai_syevd(), for a finite matrix. */
int icai_diagonalise(icai_call *call, icai_mat symmetric, double *values);

#endif
