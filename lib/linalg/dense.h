/* Products and factorisations. Long ones go by steps, and fail if the call is cancelled.
 *
 * A worker hands each call to the BLAS to the calling thread. Libraries differ in rounding and in
 * the signs of vectors, so every result goes through icai_agree(); the ranks then hold the same
 * bits and make the same decisions.
 */
#ifndef ICAI_DENSE_H
#define ICAI_DENSE_H

#include "linalg/matrix.h"

icai_mat icai_product(icai_call *call, icai_mat a, icai_mat b);

/* a b' */
static inline icai_mat icai_product_t(icai_call *call, icai_mat a, icai_mat b)
{
    return icai_product(call, a, icai_transposed(b));
}

/* symmetric = vectors' diag(values) vectors: one vector a row, largest value first. */
typedef struct icai_eigen {
    icai_mat values;
    icai_mat vectors;
} icai_eigen;

icai_eigen icai_eigen_of(icai_call *call, icai_mat symmetric);

/* The thin a = left diag(values) right, largest value first. */
typedef struct icai_svd {
    icai_mat left;
    icai_mat values;
    icai_mat right;
} icai_svd;

icai_svd icai_svd_of(icai_call *call, icai_mat a);

/* The lower triangle T with T positive T' = I: the inverse of the Cholesky factor. */
icai_mat icai_inverse_cholesky(icai_call *call, icai_mat positive);

/* positive^-1 b */
icai_mat icai_solve(icai_call *call, icai_mat positive, icai_mat b);

/* log |det a|; minus infinity if a is singular. */
double icai_log_determinant(icai_call *call, icai_mat a);

#endif
