/* The only calls to CBLAS and LAPACK. Each runs under a lock and on the calling thread, and is
 * preceded by a look for a cancel. None can be interrupted, so callers keep each one short.
 *
 * Unless it is only read, a matrix has rows without gaps. Those that return an int give LAPACK's
 * info.
 */
#ifndef ICAI_LAPACK_H
#define ICAI_LAPACK_H

#include "linalg/matrix.h"

/* Multiplications for one call: a fifth of a second on one core with AVX2. */
constexpr double ICAI_WORK_OF_A_STEP = 4e9;

/* c += factor a b, in as many steps as its size needs. If b is a', then c must be symmetric. */
void icai_gemm(icai_call *call, double factor, icai_mat a, icai_mat b, icai_mat c);

/* a b, by the same. */
icai_mat icai_gemm_product(icai_call *call, icai_mat a, icai_mat b);

typedef enum icai_triangle { ICAI_LOWER, ICAI_LOWER_TRANSPOSED, ICAI_UNIT_UPPER } icai_triangle;

/* b = b t^-1, for that triangle of t. */
void icai_trsm(icai_call *call, icai_triangle part, icai_mat t, icai_mat b);

/* Leaves an eigenvector in each row, least value first. */
int icai_syevd(icai_call *call, icai_mat symmetric, double *values);

/* Overwrites `a`. The results have no gaps. */
int icai_gesdd(icai_call *call, icai_mat a, icai_mat left, double *values, icai_mat right);

/* In place, on the lower triangle: the Cholesky factor, and an inverse. */
int icai_potf2(icai_call *call, icai_mat positive);
void icai_trti2(icai_call *call, icai_mat lower);

/* The LU factors of the transpose, in place. Column i was swapped with column pivots[i] - 1. */
void icai_getf2(icai_call *call, icai_mat a, int *pivots);

/* Makes the first `count` rows of a symmetric matrix tridiagonal, and updates the upper triangle of
 * the rest. Past the diagonal, row i is left holding v of its reflection I - factors[i] v v'. */
void icai_latrd(icai_call *call, icai_mat symmetric, int64_t count, double *beside,
                double *factors);

/* The lower triangle T for which I - v' T v is the product of those reflections, last first. */
icai_mat icai_larft(icai_call *call, icai_mat v, double *factors);

/* Eigenvalue `index` of diag(d) + rho z z', for rising d, rho > 0 and z no longer than 1. `offsets`
 * gets d less that value; but for one or two entries, the eigenvector. */
int icai_laed4(icai_call *call, icai_mat d, icai_mat z, double rho, int64_t index, double *value,
               double *offsets);

#endif
