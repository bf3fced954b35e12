#include "linalg/dense.h"

#include "core/ranks.h"
#include "linalg/lapack.h"
#include "linalg/small_cholesky.h"
#include "linalg/small_determinant.h"
#include "linalg/small_product.h"
#include "linalg/stepwise_eigen.h"
#include "linalg/stepwise_factors.h"
#include "linalg/stepwise_svd.h"

#include <math.h>

/* Whenever OpenBLAS has used its own threads, they spin for a tenth of a second on the cores that
 * the passes need. It uses them for any product past side 64, so small ones go to the kernels. From
 * this many multiplications, as for square matrices of side 1600, a product lasts as long as that.
 */
constexpr double WORK_WORTH_BLAS_THREADS = 4e9;

static icai_mat agreed(icai_call *call, icai_mat dense)
{
    icai_agree(call, dense.values, dense.rows * dense.cols);
    return dense;
}

/* A copy for LAPACK to overwrite. A NaN would make the reference LAPACK end the process. */
static icai_mat checked_copy(icai_call *call, icai_mat a)
{
    if (!icai_is_finite(a))
        icai_fail(call, ICA_ERR_NUMERIC, "a sum over the rows overflowed, or the fit diverged");
    return icai_copy(call, a);
}

static void require_success(icai_call *call, int info, const char *task)
{
    if (info != 0)
        icai_fail(call, ICA_ERR_NUMERIC, "%s failed (LAPACK's info is %d)", task, info);
}

icai_mat icai_product(icai_call *call, icai_mat a, icai_mat b)
{
    icai_mat c = icai_zeros(call, a.rows, b.cols);
    if (c.rows == 0 || c.cols == 0 || a.cols == 0)
        return c;
    icai_mark mark = icai_here(call);
    if ((double)a.rows * (double)a.cols * (double)b.cols < WORK_WORTH_BLAS_THREADS)
        icai_multiply_small(call, a, b, c);
    else
        icai_gemm(call, 1, a, b, c);
    icai_rewind(call, mark);
    return agreed(call, c);
}

icai_eigen icai_eigen_of(icai_call *call, icai_mat symmetric)
{
    /* LAPACK puts the smallest value first, so it is given the negated matrix. */
    icai_eigen eigen = {icai_zeros(call, 1, symmetric.rows), checked_copy(call, symmetric)};
    if (symmetric.rows == 0)
        return eigen;
    icai_scale(eigen.vectors, -1);
    int info = icai_diagonalise(call, eigen.vectors, eigen.values.values);
    require_success(call, info, "an eigendecomposition");
    icai_scale(eigen.values, -1);
    return (icai_eigen){agreed(call, eigen.values), agreed(call, eigen.vectors)};
}

icai_svd icai_svd_of(icai_call *call, icai_mat a)
{
    int64_t count = icai_min(a.rows, a.cols);
    icai_svd svd = {icai_zeros(call, a.rows, count), icai_zeros(call, 1, count),
                    icai_zeros(call, count, a.cols)};
    if (count == 0)
        return svd;
    icai_mark mark = icai_here(call);
    int info = icai_decompose(call, checked_copy(call, a), svd.left, svd.values.values, svd.right);
    icai_rewind(call, mark);
    require_success(call, info, "a singular value decomposition");
    return (icai_svd){agreed(call, svd.left), agreed(call, svd.values), agreed(call, svd.right)};
}

icai_mat icai_inverse_cholesky(icai_call *call, icai_mat positive)
{
    icai_mat factor = checked_copy(call, positive);
    int n = (int)factor.rows;
    int info = n <= ICAI_SMALL_CHOLESKY ? icai_invert_small_cholesky(factor)
                                        : icai_invert_cholesky(call, factor);
    require_success(call, info, "a Cholesky factorisation");
    for (int64_t i = 0; i < n; i++)
        icai_fill(icai_col_range(icai_row(factor, i), i + 1, n - i - 1), 0);
    return agreed(call, factor);
}

icai_mat icai_solve(icai_call *call, icai_mat positive, icai_mat b)
{
    icai_mat half = icai_inverse_cholesky(call, positive);
    return icai_product(call, icai_transposed(half), icai_product(call, half, b));
}

double icai_log_determinant(icai_call *call, icai_mat a)
{
    icai_mat factors = checked_copy(call, a);
    int n = (int)a.rows;
    if (n <= ICAI_SMALL_DETERMINANT)
        icai_eliminate_small(factors);
    else
        icai_eliminate(call, factors);
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += log(fabs(ICAI_AT(factors, i, i)));
    icai_agree(call, &sum, 1);
    return sum;
}
