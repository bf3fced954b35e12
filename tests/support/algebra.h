/* Matrix algebra in plain loops, sharing no code with the library, to serve as its oracle.
 * Results belong to the fixture, which frees them when the test ends. */
#ifndef ALGEBRA_H
#define ALGEBRA_H

#include <ica/ica.h>

typedef ica_matrix matrix;

/* Stands for absent criteria or weights. */
#define NONE ((matrix){0})

/* NULL for NONE, as the library expects. */
const matrix *or_null(const matrix *m);

/* The address of an element of a view of doubles. */
static inline double *at(matrix m, int64_t row, int64_t col)
{
    return (double *)m.data + row * m.row_stride + col * m.col_stride;
}

#define FOR_CELLS(m, i, j)                                                                         \
    for (int64_t i = 0; (i) < (m).rows; (i)++)                                                     \
        for (int64_t j = 0; (j) < (m).cols; (j)++)

matrix zeros(int64_t rows, int64_t cols);
matrix filled(int64_t rows, int64_t cols, double value);
matrix identity(int64_t size);

/* Views that share memory with `m`. A part of NONE is NONE. */
matrix columns_of(matrix m, int64_t first, int64_t count);
matrix rows_of(matrix m, int64_t first, int64_t count);
matrix transposed(matrix m);

/* Copies either element type into doubles, or doubles into floats, row after row. */
matrix copy_of(matrix m);
matrix as_float32(matrix m);

/* Writes `from` through a view of the same shape and either element type. */
void assign(matrix to, matrix from);

matrix side_by_side(matrix left, matrix right);
matrix stacked(matrix top, matrix bottom);

/* Row i of `m`, counts[i] times over. */
matrix repeated_rows(matrix m, matrix counts);

/* Element by element. A `b` of one row or one column is repeated to fit. */
matrix plus(matrix a, matrix b);
matrix minus(matrix a, matrix b);
matrix times(matrix a, matrix b);
matrix over(matrix a, matrix b);
matrix scaled(matrix m, double factor);
matrix mapped(matrix m, double (*function)(double));

matrix product(matrix a, matrix b);
matrix diagonal_of(matrix square); /* as one row */

/* The X of A X = B, by Gaussian elimination. */
matrix solve(matrix a, matrix b);

/* Gram-Schmidt on the columns. */
matrix orthonormalized(matrix m);

/* A symmetric matrix's eigenvectors as columns, by Jacobi's method; `values` falls along a row. */
matrix eigenvectors(matrix symmetric, matrix *values);

double sum_of(matrix m);
double max_abs(matrix m); /* NaN if any element is */

/* Statistics of the columns, with the sum of the weights as divisor. `weights` may be NONE. */
matrix mean_of(matrix m, matrix weights);
matrix centered(matrix m, matrix weights);
matrix covariance(matrix a, matrix b, matrix weights);
matrix deviation_of(matrix m, matrix weights);
matrix zscores(matrix m, matrix weights);
matrix correlation(matrix a, matrix b, matrix weights);

/* The least-squares fit of y on x and a constant; x must have full rank. */
matrix least_squares_fit(matrix x, matrix y, matrix weights);

#endif
