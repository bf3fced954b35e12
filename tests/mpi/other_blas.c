/* The linker routes the library's calls here, so that one process can seem to have another BLAS:
 * one that rounds its products otherwise, and prefers the other sign of each eigenvector. */
#include "shard.h"

int has_other_blas;

typedef void dgemm_fn(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                      double alpha, const double *a, int lda, const double *b, int ldb, double beta,
                      double *c, int ldc);
typedef void dsyevd_fn(const char *job, const char *triangle, const int *n, double *a,
                       const int *lda, double *values, double *work, const int *work_size,
                       int *integer_work, const int *integer_work_size, int *info,
                       size_t job_length, size_t triangle_length);
dgemm_fn __real_cblas_dgemm;
dsyevd_fn __real_dsyevd_;

void __wrap_cblas_dgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                        double alpha, const double *a, int lda, const double *b, int ldb,
                        double beta, double *c, int ldc)
{
    __real_cblas_dgemm(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                       ldc);
    if (has_other_blas)
        *c = nextafter(*c, 0);
}

void __wrap_dsyevd_(const char *job, const char *triangle, const int *n, double *a, const int *lda,
                    double *values, double *work, const int *work_size, int *integer_work,
                    const int *integer_work_size, int *info, size_t job_length,
                    size_t triangle_length)
{
    __real_dsyevd_(job, triangle, n, a, lda, values, work, work_size, integer_work,
                   integer_work_size, info, job_length, triangle_length);
    for (int i = 0; has_other_blas && *work_size != -1 && i < *n * *lda; i++)
        a[i] = -a[i];
}
