#include "linalg/lapack.h"

#include "core/progress.h"

#include <cblas.h>

/* OpenBLAS uses its own threads in dsyevd at almost any size, and they then spin on the cores that
 * the passes need. Up to this side, dsbevd is as fast and uses none. */
constexpr int UNTHREADED_SIDE = 64;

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
void dlatrd_(const char *triangle, const int *n, const int *count, double *a, const int *lda,
             double *beside, double *factors, double *w, const int *ldw, size_t);
void dlarft_(const char *order, const char *storage, const int *n, const int *count,
             const double *v, const int *ldv, const double *factors, double *t, const int *ldt,
             size_t, size_t);
void dlaed4_(const int *n, const int *index, const double *d, const double *z, double *offsets,
             const double *rho, double *value, int *info);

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

/* The arguments of one routine. */
typedef struct routine {
    void (*run)(struct routine *);
    icai_mat a, b, c;
    double *out[2];
    double scalar;
    int choice; /* a count, an index or a triangle */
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

static int run(icai_call *call, routine asked)
{
    icai_look_for_cancel(call);
    icai_mark mark = icai_here(call);
    asked.work = icai_raw_scratch(call, asked.work_size, sizeof(double));
    if (!asked.integer_work)
        asked.integer_work = ICAI_NEW(call, int, asked.integer_work_size);
    icai_on_calling_thread(call, run_locked, &asked);
    icai_rewind(call, mark);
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

/* LAPACK reads our rows as columns, so each of its routines works on the transpose. */
#define M(matrix) (&(int){(int)(matrix).cols})
#define N(matrix) (&(int){(int)(matrix).rows})
#define LD(matrix) (&(int){(int)(matrix).row_stride})

static void multiply(routine *r)
{
    icai_mat a = r->a, b = r->b;
    cblas_dgemm(CblasRowMajor, is_by_columns(a) ? CblasTrans : CblasNoTrans,
                is_by_columns(b) ? CblasTrans : CblasNoTrans, (int)a.rows, (int)b.cols, (int)a.cols,
                r->scalar, a.values, (int)(is_by_columns(a) ? a.col_stride : a.row_stride),
                b.values, (int)(is_by_columns(b) ? b.col_stride : b.row_stride), 1, r->c.values,
                (int)r->c.row_stride);
}

/* Halving the longest side keeps the pieces near cubes, on which the BLAS is fastest. */
static void multiply_in_steps(icai_call *call, double factor, icai_mat a, icai_mat b, icai_mat c)
{
    if ((double)a.rows * (double)a.cols * (double)b.cols <= ICAI_WORK_OF_A_STEP) {
        run(call, (routine){multiply, a, b, c, .scalar = factor});
        return;
    }
    int64_t longest = icai_max(a.cols, icai_max(c.rows, c.cols));
    for (int64_t first = 0, count = longest / 2; count > 0; first += count, count = longest - first)
        if (longest == c.rows)
            multiply_in_steps(call, factor, icai_row_range(a, first, count), b,
                              icai_row_range(c, first, count));
        else if (longest == c.cols)
            multiply_in_steps(call, factor, a, icai_col_range(b, first, count),
                              icai_col_range(c, first, count));
        else
            multiply_in_steps(call, factor, icai_col_range(a, first, count),
                              icai_row_range(b, first, count), c);
}

static void square(routine *r)
{
    icai_mat a = r->a;
    cblas_dsyrk(CblasRowMajor, CblasLower, is_by_columns(a) ? CblasTrans : CblasNoTrans,
                (int)a.rows, (int)a.cols, r->scalar, a.values,
                (int)(is_by_columns(a) ? a.col_stride : a.row_stride), 1, r->c.values,
                (int)r->c.row_stride);
}

/* The lower triangle of c += factor a a'. */
static void square_in_steps(icai_call *call, double factor, icai_mat a, icai_mat c)
{
    int64_t half = icai_max(a.rows, a.cols) / 2, rest = icai_max(a.rows, a.cols) - half;
    if ((double)a.rows * (double)a.cols * (double)a.rows / 2 <= ICAI_WORK_OF_A_STEP) {
        run(call, (routine){square, a, .c = c, .scalar = factor});
    } else if (a.cols > a.rows) {
        square_in_steps(call, factor, icai_col_range(a, 0, half), c);
        square_in_steps(call, factor, icai_col_range(a, half, rest), c);
    } else {
        icai_mat top = icai_row_range(a, 0, half), bottom = icai_row_range(a, half, rest);
        square_in_steps(call, factor, top, icai_block(c, 0, 0, half, half));
        multiply_in_steps(call, factor, bottom, icai_transposed(top),
                          icai_block(c, half, 0, rest, half));
        square_in_steps(call, factor, bottom, icai_block(c, half, half, rest, rest));
    }
}

void icai_gemm(icai_call *call, double factor, icai_mat a, icai_mat b, icai_mat c)
{
    icai_mark mark = icai_here(call);
    if (c.rows == 0 || c.cols == 0 || a.cols == 0)
        return;
    if (icai_is_transpose_of(a, b)) {
        square_in_steps(call, factor, operand(call, a), c);
        icai_mirror_lower(c);
    } else {
        multiply_in_steps(call, factor, operand(call, a), operand(call, b), c);
    }
    icai_rewind(call, mark);
}

icai_mat icai_gemm_product(icai_call *call, icai_mat a, icai_mat b)
{
    icai_mat c = icai_zeros(call, a.rows, b.cols);
    icai_gemm(call, 1, a, b, c);
    return c;
}

static void solve_triangle(routine *r)
{
    bool unit_upper = r->choice == ICAI_UNIT_UPPER;
    cblas_dtrsm(CblasRowMajor, CblasRight, unit_upper ? CblasUpper : CblasLower,
                r->choice == ICAI_LOWER_TRANSPOSED ? CblasTrans : CblasNoTrans,
                unit_upper ? CblasUnit : CblasNonUnit, (int)r->b.rows, (int)r->b.cols, 1,
                r->a.values, (int)r->a.row_stride, r->b.values, (int)r->b.row_stride);
}

void icai_trsm(icai_call *call, icai_triangle part, icai_mat t, icai_mat b)
{
    if (b.rows > 0 && b.cols > 0)
        run(call, (routine){solve_triangle, t, b, .choice = (int)part});
}

/* Workspaces are LAPACK's documented least, with room for blocks of 64 columns. */

static void diagonalise(routine *r)
{
    if (r->b.values)
        dsbevd_("V", "L", N(r->a), &(int){(int)r->a.rows - 1}, r->b.values, LD(r->b), r->out[0],
                r->a.values, LD(r->a), r->work, &r->work_size, r->integer_work,
                &r->integer_work_size, &r->info, 1, 1);
    else
        dsyevd_("V", "L", N(r->a), r->a.values, LD(r->a), r->out[0], r->work, &r->work_size,
                r->integer_work, &r->integer_work_size, &r->info, 1, 1);
}

int icai_syevd(icai_call *call, icai_mat symmetric, double *values)
{
    icai_mark mark = icai_here(call);
    int n = (int)symmetric.rows;
    /* A full matrix is also a band matrix, whose columns begin on the diagonal. */
    icai_mat band = n <= UNTHREADED_SIDE ? icai_copy(call, symmetric) : ICAI_NONE;
    for (int64_t i = 1; i < band.rows; i++)
        memmove(&ICAI_AT(band, i, 0), &ICAI_AT(band, i, i), (size_t)(n - i) * sizeof(double));
    int info =
        run(call, (routine){diagonalise, symmetric, band, .out = {values},
                            .work_size = 1 + 64 * n + 2 * n * n, .integer_work_size = 3 + 5 * n});
    icai_rewind(call, mark);
    return info;
}

static void decompose(routine *r)
{
    dgesdd_("S", M(r->a), N(r->a), r->a.values, LD(r->a), r->out[0], r->c.values, LD(r->c),
            r->b.values, LD(r->b), r->work, &r->work_size, r->integer_work, &r->info, 1);
}

int icai_gesdd(icai_call *call, icai_mat a, icai_mat left, double *values, icai_mat right)
{
    int k = (int)right.rows;
    return run(call, (routine){decompose, a, left, right, .out = {values},
                               .work_size = 4 * k * k + 7 * k + 64 * (int)(a.rows + a.cols),
                               .integer_work_size = 8 * k});
}

static void factor_cholesky(routine *r)
{
    dpotf2_("U", N(r->a), r->a.values, LD(r->a), &r->info, 1);
}

int icai_potf2(icai_call *call, icai_mat positive)
{
    return run(call, (routine){factor_cholesky, .a = positive});
}

static void invert_triangle(routine *r)
{
    dtrti2_("U", "N", N(r->a), r->a.values, LD(r->a), &r->info, 1, 1);
}

void icai_trti2(icai_call *call, icai_mat lower)
{
    run(call, (routine){invert_triangle, .a = lower});
}

static void factor_lu(routine *r)
{
    dgetf2_(M(r->a), N(r->a), r->a.values, LD(r->a), r->integer_work, &r->info);
}

void icai_getf2(icai_call *call, icai_mat a, int *pivots)
{
    run(call, (routine){factor_lu, a, .integer_work = pivots});
}

/* One turn of dsytrd's loop. */
static void reduce_rows(routine *r)
{
    int n = (int)r->a.rows, count = r->choice, stride = (int)r->a.row_stride;
    dlatrd_("L", &n, &count, r->a.values, &stride, r->out[0], r->out[1], r->work, &n, 1);
    if (n > count)
        cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, n - count, count, -1,
                     r->a.values + count, stride, r->work + count, n, 1,
                     &ICAI_AT(r->a, count, count), stride);
}

void icai_latrd(icai_call *call, icai_mat symmetric, int64_t count, double *beside, double *factors)
{
    run(call, (routine){reduce_rows, symmetric, .out = {beside, factors}, .choice = (int)count,
                        .work_size = (int)(count * symmetric.rows)});
}

static void join_reflections(routine *r)
{
    dlarft_("F", "C", M(r->a), N(r->a), r->a.values, LD(r->a), r->out[0], r->b.values, LD(r->b), 1,
            1);
}

icai_mat icai_larft(icai_call *call, icai_mat v, double *factors)
{
    icai_mat t = icai_zeros(call, v.rows, v.rows);
    run(call, (routine){join_reflections, v, t, .out = {factors}});
    return t;
}

static void find_root(routine *r)
{
    dlaed4_(M(r->a), &(int){r->choice + 1}, r->a.values, r->b.values, r->out[1], &r->scalar,
            r->out[0], &r->info);
}

int icai_laed4(icai_call *call, icai_mat d, icai_mat z, double rho, int64_t index, double *value,
               double *offsets)
{
    return run(call, (routine){find_root, d, z, .out = {value, offsets}, .scalar = rho,
                               .choice = (int)index});
}
