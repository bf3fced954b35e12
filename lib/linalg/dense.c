#include "linalg/dense.h"

#include "core/ranks.h"

#include <cblas.h>
#include <math.h>

/* Multiplications, as for square matrices of side 740, from which OpenBLAS may use its threads. */
constexpr double WORK_WORTH_BLAS_THREADS = 4e8;

/* Not every BLAS ships LAPACKE. Fortran passes the length of each string as a last argument. */
void dsyevd_(const char *job, const char *triangle, const int *n, double *a, const int *lda,
             double *values, double *work, const int *work_size, int *integer_work,
             const int *integer_work_size, int *info, size_t, size_t);
void dsbevd_(const char *job, const char *triangle, const int *n, const int *diagonals,
             double *band, const int *ldab, double *values, double *vectors, const int *ldz,
             double *work, const int *work_size, int *integer_work, const int *integer_work_size,
             int *info, size_t, size_t);
void dgesdd_(const char *job, const int *m, const int *n, double *a, const int *lda, double *values,
             double *u, const int *ldu, double *vt, const int *ldvt, double *work,
             const int *work_size, int *integer_work, int *info, size_t);
void dpotf2_(const char *triangle, const int *n, double *a, const int *lda, int *info, size_t);
void dtrti2_(const char *triangle, const char *unit, const int *n, double *a, const int *lda,
             int *info, size_t, size_t);
void dgetf2_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);

/* The library's only global. Some BLAS builds return wrong products to concurrent callers. */
static pthread_mutex_t blas_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_blas(void)
{
    pthread_mutex_lock(&blas_lock);
}

static void unlock_blas(void)
{
    pthread_mutex_unlock(&blas_lock);
}

/* A child must not inherit the lock from a thread that it does not have. This runs after the BLAS's
 * own constructor, so a fork takes the lock before the BLAS stops its threads. */
[[gnu::constructor]] static void guard_forks(void)
{
    pthread_atfork(lock_blas, unlock_blas, unlock_blas);
}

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

typedef struct operand {
    icai_mat matrix;
    enum CBLAS_TRANSPOSE transpose;
    int stride;
} operand;

static operand operand_of(icai_call *call, icai_mat a)
{
    if (a.row_stride == 1 && a.col_stride >= a.rows)
        return (operand){a, CblasTrans, (int)a.col_stride};
    if (a.col_stride != 1 || a.row_stride < a.cols)
        a = icai_copy(call, a);
    return (operand){a, CblasNoTrans, (int)a.row_stride};
}

/* Whenever OpenBLAS has used its own threads, they spin for a tenth of a second on the cores that
 * the passes need, which can double a fit's time. It uses them for any product past this size, and
 * in dsyevd, dpotrf and dgesv at almost any. So small work goes to it in blocks, or to other
 * routines. */
enum { UNTHREADED_SIDE = 64 };

static int64_t block_side(icai_mat a, icai_mat b)
{
    return (double)a.rows * (double)a.cols * (double)b.cols < WORK_WORTH_BLAS_THREADS
               ? UNTHREADED_SIDE
               : INT32_MAX;
}

icai_mat icai_product(icai_call *call, icai_mat a, icai_mat b)
{
    icai_mat c = icai_zeros(call, a.rows, b.cols);
    if (c.rows == 0 || c.cols == 0 || a.cols == 0)
        return c;
    operand left = operand_of(call, a), right = operand_of(call, b);
    int64_t side = block_side(a, b);
    lock_blas();
    for (int64_t i = 0; i < c.rows; i += side)
        for (int64_t j = 0; j < c.cols; j += side)
            for (int64_t k = 0; k < a.cols; k += side)
                cblas_dgemm(CblasRowMajor, left.transpose, right.transpose,
                            (int)icai_min(side, c.rows - i), (int)icai_min(side, c.cols - j),
                            (int)icai_min(side, a.cols - k), 1, &ICAI_AT(left.matrix, i, k),
                            left.stride, &ICAI_AT(right.matrix, k, j), right.stride, 1,
                            &ICAI_AT(c, i, j), (int)c.cols);
    unlock_blas();
    return agreed(call, c);
}

/* LAPACK reads our rows as columns, so each routine below works on the transpose. Workspaces are
 * LAPACK's documented least, with room for blocks of 64 columns. */

icai_eigen icai_eigen_of(icai_call *call, icai_mat symmetric)
{
    /* LAPACK puts the smallest value first, so it is given the negated matrix. */
    icai_eigen eigen = {icai_zeros(call, 1, symmetric.rows), checked_copy(call, symmetric)};
    if (symmetric.rows == 0)
        return eigen;
    icai_scale(eigen.vectors, -1);
    icai_mark mark = icai_here(call);
    int n = (int)symmetric.rows, work_size = 1 + 64 * n + 2 * n * n, integers = 3 + 5 * n, info;
    double *work = icai_raw_scratch(call, work_size, sizeof(double));
    int *integer_work = ICAI_NEW(call, int, integers);
    /* A full matrix is also a band matrix, whose columns begin on the diagonal. */
    icai_mat band = n <= UNTHREADED_SIDE ? icai_copy(call, eigen.vectors) : ICAI_NONE;
    double *vectors = eigen.vectors.values, *values = eigen.values.values;
    for (int64_t i = 1; i < band.rows; i++)
        memmove(&ICAI_AT(band, i, 0), &ICAI_AT(band, i, i), (size_t)(n - i) * sizeof(double));
    lock_blas();
    if (band.values)
        dsbevd_("V", "L", &n, &(int){n - 1}, band.values, &n, values, vectors, &n, work, &work_size,
                integer_work, &integers, &info, 1, 1);
    else
        dsyevd_("V", "L", &n, vectors, &n, values, work, &work_size, integer_work, &integers, &info,
                1, 1);
    unlock_blas();
    icai_rewind(call, mark);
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
    icai_mat copy = checked_copy(call, a);
    int m = (int)a.cols, n = (int)a.rows, k = (int)count, info;
    int work_size = 4 * k * k + 7 * k + 64 * (m + n);
    double *work = icai_raw_scratch(call, work_size, sizeof(double));
    int *integer_work = ICAI_NEW(call, int, 8 * count);
    lock_blas();
    dgesdd_("S", &m, &n, copy.values, &m, svd.values.values, svd.right.values, &m, svd.left.values,
            &k, work, &work_size, integer_work, &info, 1);
    unlock_blas();
    icai_rewind(call, mark);
    require_success(call, info, "a singular value decomposition");
    return (icai_svd){agreed(call, svd.left), agreed(call, svd.values), agreed(call, svd.right)};
}

icai_mat icai_inverse_cholesky(icai_call *call, icai_mat positive)
{
    icai_mat factor = checked_copy(call, positive);
    int n = (int)factor.rows, info = 0;
    lock_blas();
    if (n > 0)
        dpotf2_("U", &n, factor.values, &n, &info, 1);
    if (n > 0 && info == 0)
        dtrti2_("U", "N", &n, factor.values, &n, &info, 1, 1);
    unlock_blas();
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
    int n = (int)a.rows, *pivots = ICAI_NEW(call, int, n), info;
    lock_blas();
    if (n > 0)
        dgetf2_(&n, &n, factors.values, &n, pivots, &info);
    unlock_blas();
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += log(fabs(ICAI_AT(factors, i, i)));
    icai_agree(call, &sum, 1);
    return sum;
}
