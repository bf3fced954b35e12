#include "linalg/dense.h"

#include "core/ranks.h"
#include "linalg/small_cholesky.h"
#include "linalg/small_determinant.h"
#include "linalg/small_product.h"

#include <cblas.h>
#include <math.h>

/* Whenever OpenBLAS has used its own threads, they spin for a tenth of a second on the cores that
 * the passes need, which can double a fit's time. It uses them for any product past side 64, and in
 * dsyevd, dpotrf and dgesv at almost any. So small work goes to the kernels, or to other routines.
 */
constexpr int UNTHREADED_SIDE = 64;

/* Multiplications, as for square matrices of side 740, from which those threads are worth that. */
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

/* The arguments of one routine, which runs under the lock and on the calling thread. */
typedef struct routine {
    void (*run)(struct routine *);
    icai_mat in[2];
    double *out[3];
    int m, n;
    double *work;
    int *integer_work;
    int work_size, integer_work_size;
    int info;
} routine;

static void run_locked(void *arguments)
{
    routine *asked = arguments;
    lock_blas();
    asked->run(asked);
    unlock_blas();
}

/* Returns LAPACK's info. */
static int run(icai_call *call, routine asked)
{
    asked.work = icai_raw_scratch(call, asked.work_size, sizeof(double));
    asked.integer_work = ICAI_NEW(call, int, asked.integer_work_size);
    icai_on_calling_thread(call, run_locked, &asked);
    return asked.info;
}

static bool is_by_columns(icai_mat a)
{
    return a.row_stride == 1 && a.col_stride >= a.rows;
}

static icai_mat operand(icai_call *call, icai_mat a)
{
    return is_by_columns(a) || (a.col_stride == 1 && a.row_stride >= a.cols) ? a
                                                                             : icai_copy(call, a);
}

static void multiply(routine *r)
{
    icai_mat a = r->in[0], b = r->in[1];
    cblas_dgemm(CblasRowMajor, is_by_columns(a) ? CblasTrans : CblasNoTrans,
                is_by_columns(b) ? CblasTrans : CblasNoTrans, (int)a.rows, (int)b.cols, (int)a.cols,
                1, a.values, (int)(is_by_columns(a) ? a.col_stride : a.row_stride), b.values,
                (int)(is_by_columns(b) ? b.col_stride : b.row_stride), 0, r->out[0], (int)b.cols);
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
        run(call, (routine){multiply, {operand(call, a), operand(call, b)}, .out = {c.values}});
    icai_rewind(call, mark);
    return agreed(call, c);
}

/* LAPACK reads our rows as columns, so each routine below works on the transpose. Workspaces are
 * LAPACK's documented least, with room for blocks of 64 columns. */

static void diagonalise(routine *r)
{
    double *band = r->in[0].values;
    if (band)
        dsbevd_("V", "L", &r->n, &(int){r->n - 1}, band, &r->n, r->out[0], r->out[1], &r->n,
                r->work, &r->work_size, r->integer_work, &r->integer_work_size, &r->info, 1, 1);
    else
        dsyevd_("V", "L", &r->n, r->out[1], &r->n, r->out[0], r->work, &r->work_size,
                r->integer_work, &r->integer_work_size, &r->info, 1, 1);
}

icai_eigen icai_eigen_of(icai_call *call, icai_mat symmetric)
{
    /* LAPACK puts the smallest value first, so it is given the negated matrix. */
    icai_eigen eigen = {icai_zeros(call, 1, symmetric.rows), checked_copy(call, symmetric)};
    if (symmetric.rows == 0)
        return eigen;
    icai_scale(eigen.vectors, -1);
    icai_mark mark = icai_here(call);
    int n = (int)symmetric.rows;
    /* A full matrix is also a band matrix, whose columns begin on the diagonal. */
    icai_mat band = n <= UNTHREADED_SIDE ? icai_copy(call, eigen.vectors) : ICAI_NONE;
    for (int64_t i = 1; i < band.rows; i++)
        memmove(&ICAI_AT(band, i, 0), &ICAI_AT(band, i, i), (size_t)(n - i) * sizeof(double));
    int info = run(call, (routine){diagonalise,
                                   {band},
                                   {eigen.values.values, eigen.vectors.values},
                                   .n = n,
                                   .work_size = 1 + 64 * n + 2 * n * n,
                                   .integer_work_size = 3 + 5 * n});
    icai_rewind(call, mark);
    require_success(call, info, "an eigendecomposition");
    icai_scale(eigen.values, -1);
    return (icai_eigen){agreed(call, eigen.values), agreed(call, eigen.vectors)};
}

static void decompose(routine *r)
{
    int count = r->m < r->n ? r->m : r->n;
    dgesdd_("S", &r->m, &r->n, r->in[0].values, &r->m, r->out[0], r->out[1], &r->m, r->out[2],
            &count, r->work, &r->work_size, r->integer_work, &r->info, 1);
}

icai_svd icai_svd_of(icai_call *call, icai_mat a)
{
    int64_t count = icai_min(a.rows, a.cols);
    icai_svd svd = {icai_zeros(call, a.rows, count), icai_zeros(call, 1, count),
                    icai_zeros(call, count, a.cols)};
    if (count == 0)
        return svd;
    icai_mark mark = icai_here(call);
    int m = (int)a.cols, n = (int)a.rows, k = (int)count;
    int info = run(call, (routine){decompose,
                                   {checked_copy(call, a)},
                                   {svd.values.values, svd.right.values, svd.left.values},
                                   m,
                                   n,
                                   .work_size = 4 * k * k + 7 * k + 64 * (m + n),
                                   .integer_work_size = 8 * k});
    icai_rewind(call, mark);
    require_success(call, info, "a singular value decomposition");
    return (icai_svd){agreed(call, svd.left), agreed(call, svd.values), agreed(call, svd.right)};
}

static void factor_and_invert(routine *r)
{
    dpotf2_("U", &r->n, r->out[0], &r->n, &r->info, 1);
    if (r->info == 0)
        dtrti2_("U", "N", &r->n, r->out[0], &r->n, &r->info, 1, 1);
}

icai_mat icai_inverse_cholesky(icai_call *call, icai_mat positive)
{
    icai_mat factor = checked_copy(call, positive);
    int n = (int)factor.rows;
    int info = n <= ICAI_SMALL_CHOLESKY
                   ? icai_invert_small_cholesky(factor)
                   : run(call, (routine){factor_and_invert, .out = {factor.values}, .n = n});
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

static void factor_lu(routine *r)
{
    dgetf2_(&r->n, &r->n, r->out[0], &r->n, r->integer_work, &r->info);
}

double icai_log_determinant(icai_call *call, icai_mat a)
{
    icai_mat factors = checked_copy(call, a);
    int n = (int)a.rows;
    if (n <= ICAI_SMALL_DETERMINANT)
        icai_eliminate_small(factors);
    else
        run(call, (routine){factor_lu, .out = {factors.values}, .n = n, .integer_work_size = n});
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += log(fabs(ICAI_AT(factors, i, i)));
    icai_agree(call, &sum, 1);
    return sum;
}
