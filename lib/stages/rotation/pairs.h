/* The Hessian of an ICA likelihood near independence. With h_ij = E[psi_i'(y_i) y_j^2], the entries
 * (i, j) and (j, i) of a relative step share the block (h_ij 1; 1 h_ji), and nothing else. */
#ifndef ICAI_PAIRS_H
#define ICAI_PAIRS_H

#include "linalg/matrix.h"

/* Shifts each block until its least eigenvalue is positive, and at least `least_curvature`. */
void icai_make_pairs_positive(icai_mat h, double least_curvature);

icai_mat icai_divide_by_pairs(icai_call *call, icai_mat h, icai_mat gradient);

#endif
