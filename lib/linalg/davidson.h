/* The leading eigenvectors of a positive semidefinite matrix that is known only by its products. */
#ifndef ICAI_DAVIDSON_H
#define ICAI_DAVIDSON_H

#include "linalg/dense.h"

/* An eigenvalue under this share of the largest is not resolved. */
constexpr double ICAI_LEAST_RESOLVED = 1e-7;

typedef struct icai_eigenproblem {
    icai_mat (*times)(icai_call *call, void *matrix, icai_mat rows); /* rows times the matrix */
    void *matrix;
    double rounding;  /* of those products */
    int64_t wanted;   /* leading vectors */
    double tolerance; /* on the length of each one's residual, over its eigenvalue */
} icai_eigenproblem;

typedef struct icai_ritz {
    icai_mat values;
    icai_mat vectors;  /* orthonormal rows */
    icai_mat products; /* those times the matrix */
    int64_t steps;
    bool converged;
    bool near_rounding; /* if not, more precise products might help */
} icai_ritz;

/* Improves the independent rows of `start`, which are at least as many as are wanted, by one
 * product a step. It stops at the tolerance, when rounding bars any progress, or at the limit
 * unless the end is in sight. */
icai_ritz icai_leading_eigenvectors(icai_call *call, const icai_eigenproblem *problem,
                                    icai_mat start, int64_t limit);

#endif
