/* Small dense matrices of doubles. Results are new matrices in the call's scratch. */
#ifndef ICAI_MATRIX_H
#define ICAI_MATRIX_H

#include "core/call.h"
#include "core/numbers.h"

/* A view, so transposes and blocks cost nothing. A vector is a matrix of one row. */
typedef struct icai_mat {
    double *values;
    int64_t rows;
    int64_t cols;
    int64_t row_stride;
    int64_t col_stride;
} icai_mat;

#define ICAI_AT(matrix, i, j)                                                                      \
    ((matrix).values[(i) * (matrix).row_stride + (j) * (matrix).col_stride])

static inline icai_mat icai_mat_over(double *values, int64_t rows, int64_t cols)
{
    return (icai_mat){values, rows, cols, cols, 1};
}

static inline icai_mat icai_transposed(icai_mat a)
{
    return (icai_mat){a.values, a.cols, a.rows, a.col_stride, a.row_stride};
}

static inline icai_mat icai_row_range(icai_mat a, int64_t first, int64_t count)
{
    double *values = count > 0 && a.cols > 0 ? &ICAI_AT(a, first, 0) : a.values;
    return (icai_mat){values, count, a.cols, a.row_stride, a.col_stride};
}

static inline icai_mat icai_col_range(icai_mat a, int64_t first, int64_t count)
{
    return icai_transposed(icai_row_range(icai_transposed(a), first, count));
}

static inline icai_mat icai_block(icai_mat a, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    return icai_col_range(icai_row_range(a, row, rows), col, cols);
}

static inline icai_mat icai_row(icai_mat a, int64_t row)
{
    return icai_row_range(a, row, 1);
}

static inline icai_mat icai_col(icai_mat a, int64_t col)
{
    return icai_row(icai_transposed(a), col);
}

static inline icai_mat icai_diagonal(icai_mat a)
{
    return (icai_mat){a.values, 1, icai_min(a.rows, a.cols), 0, a.row_stride + a.col_stride};
}

/* Whether they are two views of the same values. */
static inline bool icai_is_transpose_of(icai_mat a, icai_mat b)
{
    return a.values == b.values && a.rows == b.cols && a.cols == b.rows &&
           a.row_stride == b.col_stride && a.col_stride == b.row_stride;
}

static inline ica_matrix icai_view_of(icai_mat a)
{
    return (ica_matrix){a.values, a.rows, a.cols, a.row_stride, a.col_stride, ICA_FLOAT64};
}

/* These make matrices that are stored row after row, with no gaps. */
icai_mat icai_zeros(icai_call *call, int64_t rows, int64_t cols);
icai_mat icai_filled(icai_call *call, int64_t rows, int64_t cols, double value);
icai_mat icai_identity(icai_call *call, int64_t size);
icai_mat icai_random_matrix(icai_call *call, int64_t rows, int64_t cols);
icai_mat icai_copy(icai_call *call, icai_mat a);
icai_mat icai_scaled(icai_call *call, icai_mat a, double factor);
icai_mat icai_plus(icai_call *call, icai_mat a, double factor, icai_mat b);
icai_mat icai_side_by_side(icai_call *call, icai_mat left, icai_mat right);

/* diag(left) a diag(right), for vectors left and right; an empty one stands for ones. */
icai_mat icai_scale_rows_cols(icai_call *call, icai_mat left, icai_mat a, icai_mat right);
void icai_assign_scaled(icai_mat to, icai_mat left, icai_mat a, icai_mat right); /* `to` may be a */
#define ICAI_NONE ((icai_mat){})

/* Element by element. The reciprocal of 0 is 0, and so is the root of a negative. */
icai_mat icai_reciprocals(icai_call *call, icai_mat a);
icai_mat icai_roots(icai_call *call, icai_mat a);

/* Row i of the result is row order[i] of a. */
icai_mat icai_rows_in_order(icai_call *call, icai_mat a, const int64_t *order, int64_t count);

/* The same for columns, and for the entries of a vector. */
icai_mat icai_cols_in_order(icai_call *call, icai_mat a, const int64_t *order, int64_t count);
icai_mat icai_entries_in_order(icai_call *call, icai_mat vector, const int64_t *order,
                               int64_t count);

/* The indices of a vector's values from largest to smallest; equal ones keep their order. */
int64_t *icai_descending_order(icai_call *call, icai_mat values);

/* In place. */
void icai_assign(icai_mat to, icai_mat from);
void icai_fill(icai_mat a, double value);
void icai_scale(icai_mat a, double factor);
void icai_add(icai_mat to, double factor, icai_mat b);
void icai_mirror_lower(icai_mat a); /* copies the lower triangle to the upper */

/* Divides by the power of two that it returns, so that the largest magnitude is from 1 to 2. */
double icai_bring_near_one(icai_mat a);

/* Copies into a view of the caller's, after checking its shape. */
[[nodiscard]] ica_status icai_copy_out(ica_ctx *ctx, const char *name, icai_mat a,
                                       const ica_matrix *out);

/* Over all the elements. */
double icai_sum(icai_mat a);
double icai_dot(icai_mat a, icai_mat b);
double icai_largest_magnitude(icai_mat a); /* NaN if any element is */
double icai_length(icai_mat a);            /* does not overflow or underflow on the way */
bool icai_is_finite(icai_mat a);

#endif
