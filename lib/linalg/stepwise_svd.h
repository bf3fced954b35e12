/* Singular vectors of any size, by steps that are short enough to cancel between. */
#ifndef ICAI_STEPWISE_SVD_H
#define ICAI_STEPWISE_SVD_H

#include "linalg/matrix.h"

bool icai_svd_goes_by_steps(icai_mat a);

/* As icai_gesdd(), for a finite matrix. */
int icai_decompose(icai_call *call, icai_mat a, icai_mat left, double *values, icai_mat right);

#endif
