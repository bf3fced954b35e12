/* The linker routes every call that the library makes to the BLAS or LAPACK here, so that one
 * process can seem to have others: ones that round otherwise, and prefer the other sign of each
 * vector. */
#include "shard.h"

bool has_other_blas;

/* By some fifty units in the last place, so that the change outlives a logarithm and a sum. */
static void round_otherwise(double *value)
{
    if (has_other_blas)
        *value *= 1 + 1e-14;
}

/* The signs alone would show nothing where the library fixes them itself. */
static void flip_and_round(double *vectors, int count)
{
    for (int i = 0; has_other_blas && i < count; i++) {
        vectors[i] = -vectors[i];
        round_otherwise(&vectors[i]);
    }
}

void __wrap_cblas_dgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                        double alpha, const double *a, int lda, const double *b, int ldb,
                        double beta, double *c, int ldc)
{
    extern typeof(__wrap_cblas_dgemm) __real_cblas_dgemm;
    __real_cblas_dgemm(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                       ldc);
    round_otherwise(c);
}

void __wrap_dsyevd_(const char *job, const char *triangle, const int *n, double *a, const int *lda,
                    double *values, double *work, const int *work_size, int *integer_work,
                    const int *integer_work_size, int *info, size_t job_length,
                    size_t triangle_length)
{
    extern typeof(__wrap_dsyevd_) __real_dsyevd_;
    __real_dsyevd_(job, triangle, n, a, lda, values, work, work_size, integer_work,
                   integer_work_size, info, job_length, triangle_length);
    round_otherwise(values);
    for (int i = 0; i < *n; i++)
        flip_and_round(a + (size_t)i * (size_t)*lda, *n);
}

void __wrap_dsbevd_(const char *job, const char *triangle, const int *n, const int *diagonals,
                    double *band, const int *ldab, double *values, double *vectors, const int *ldz,
                    double *work, const int *work_size, int *integer_work,
                    const int *integer_work_size, int *info, size_t job_length,
                    size_t triangle_length)
{
    extern typeof(__wrap_dsbevd_) __real_dsbevd_;
    __real_dsbevd_(job, triangle, n, diagonals, band, ldab, values, vectors, ldz, work, work_size,
                   integer_work, integer_work_size, info, job_length, triangle_length);
    round_otherwise(values);
    flip_and_round(vectors, *n * *ldz);
}

void __wrap_dgesdd_(const char *job, const int *m, const int *n, double *a, const int *lda,
                    double *values, double *u, const int *ldu, double *vt, const int *ldvt,
                    double *work, const int *work_size, int *integer_work, int *info,
                    size_t job_length)
{
    extern typeof(__wrap_dgesdd_) __real_dgesdd_;
    __real_dgesdd_(job, m, n, a, lda, values, u, ldu, vt, ldvt, work, work_size, integer_work, info,
                   job_length);
    round_otherwise(values);
    flip_and_round(u, *ldu * (*m < *n ? *m : *n));
    flip_and_round(vt, *ldvt * *n);
}

void __wrap_dpotf2_(const char *triangle, const int *n, double *a, const int *lda, int *info,
                    size_t triangle_length)
{
    extern typeof(__wrap_dpotf2_) __real_dpotf2_;
    __real_dpotf2_(triangle, n, a, lda, info, triangle_length);
    round_otherwise(a);
}

void __wrap_dtrti2_(const char *triangle, const char *unit, const int *n, double *a, const int *lda,
                    int *info, size_t triangle_length, size_t unit_length)
{
    extern typeof(__wrap_dtrti2_) __real_dtrti2_;
    __real_dtrti2_(triangle, unit, n, a, lda, info, triangle_length, unit_length);
    round_otherwise(a);
}

void __wrap_dgetf2_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info)
{
    extern typeof(__wrap_dgetf2_) __real_dgetf2_;
    __real_dgetf2_(m, n, a, lda, pivots, info);
    round_otherwise(a);
}

void __wrap_cblas_dtrsm(int layout, int side, int triangle, int transpose, int unit, int m, int n,
                        double alpha, const double *a, int lda, double *b, int ldb)
{
    extern typeof(__wrap_cblas_dtrsm) __real_cblas_dtrsm;
    __real_cblas_dtrsm(layout, side, triangle, transpose, unit, m, n, alpha, a, lda, b, ldb);
    round_otherwise(b);
}

void __wrap_cblas_dsyrk(int layout, int triangle, int transpose, int n, int k, double alpha,
                        const double *a, int lda, double beta, double *c, int ldc)
{
    extern typeof(__wrap_cblas_dsyrk) __real_cblas_dsyrk;
    __real_cblas_dsyrk(layout, triangle, transpose, n, k, alpha, a, lda, beta, c, ldc);
    round_otherwise(c);
}

void __wrap_cblas_dsyr2k(int layout, int triangle, int transpose, int n, int k, double alpha,
                         const double *a, int lda, const double *b, int ldb, double beta, double *c,
                         int ldc)
{
    extern typeof(__wrap_cblas_dsyr2k) __real_cblas_dsyr2k;
    __real_cblas_dsyr2k(layout, triangle, transpose, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    round_otherwise(c);
}

void __wrap_dlatrd_(const char *triangle, const int *n, const int *count, double *a, const int *lda,
                    double *beside, double *factors, double *w, const int *ldw, size_t length)
{
    extern typeof(__wrap_dlatrd_) __real_dlatrd_;
    __real_dlatrd_(triangle, n, count, a, lda, beside, factors, w, ldw, length);
    round_otherwise(beside);
}

void __wrap_dlarft_(const char *order, const char *storage, const int *n, const int *count,
                    const double *v, const int *ldv, const double *factors, double *t,
                    const int *ldt, size_t order_length, size_t storage_length)
{
    extern typeof(__wrap_dlarft_) __real_dlarft_;
    __real_dlarft_(order, storage, n, count, v, ldv, factors, t, ldt, order_length, storage_length);
    round_otherwise(t);
}

void __wrap_dlaed4_(const int *n, const int *index, const double *d, const double *z,
                    double *offsets, const double *rho, double *value, int *info)
{
    extern typeof(__wrap_dlaed4_) __real_dlaed4_;
    __real_dlaed4_(n, index, d, z, offsets, rho, value, info);
    round_otherwise(value);
}
