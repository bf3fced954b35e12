#include "support.h"

const matrix *or_null(const matrix *m)
{
    return m->data ? m : NULL;
}

matrix zeros(int64_t rows, int64_t cols)
{
    return ica_rows_f64(scratch((size_t)(rows * cols) * sizeof(double)), rows, cols);
}

matrix filled(int64_t rows, int64_t cols, double value)
{
    matrix m = zeros(rows, cols);
    FOR_CELLS (m, i, j)
        *at(m, i, j) = value;
    return m;
}

matrix identity(int64_t size)
{
    matrix m = zeros(size, size);
    for (int64_t i = 0; i < size; i++)
        *at(m, i, i) = 1;
    return m;
}

matrix transposed(matrix m)
{
    return (matrix){m.data, m.cols, m.rows, m.col_stride, m.row_stride, m.type};
}

matrix rows_of(matrix m, int64_t first, int64_t count)
{
    if (!m.data)
        return m;
    assert_true(first >= 0 && first + count <= m.rows);
    int64_t bytes = m.type == ICA_FLOAT32 ? 4 : 8;
    m.data = (const char *)m.data + first * m.row_stride * bytes;
    m.rows = count;
    return m;
}

matrix columns_of(matrix m, int64_t first, int64_t count)
{
    return transposed(rows_of(transposed(m), first, count));
}

void assign(matrix to, matrix from)
{
    assert_true(to.rows == from.rows && to.cols == from.cols);
    FOR_CELLS (to, i, j) {
        double value = from.type == ICA_FLOAT32
                           ? ((const float *)from.data)[i * from.row_stride + j * from.col_stride]
                           : *at(from, i, j);
        if (to.type == ICA_FLOAT32)
            ((float *)to.data)[i * to.row_stride + j * to.col_stride] = (float)value;
        else
            *at(to, i, j) = value;
    }
}

matrix copy_of(matrix m)
{
    if (!m.data)
        return m;
    matrix copy = zeros(m.rows, m.cols);
    assign(copy, m);
    return copy;
}

matrix as_float32(matrix m)
{
    if (!m.data)
        return m;
    matrix copy = ica_rows_f32(scratch((size_t)(m.rows * m.cols) * sizeof(float)), m.rows, m.cols);
    assign(copy, m);
    return copy;
}

matrix stacked(matrix top, matrix bottom)
{
    matrix both = zeros(top.rows + bottom.rows, top.cols);
    assign(rows_of(both, 0, top.rows), top);
    assign(rows_of(both, top.rows, bottom.rows), bottom);
    return both;
}

matrix side_by_side(matrix left, matrix right)
{
    return copy_of(transposed(stacked(transposed(left), transposed(right))));
}

matrix repeated_rows(matrix m, matrix counts)
{
    if (!m.data)
        return m;
    matrix repeated = zeros((int64_t)sum_of(counts), m.cols);
    for (int64_t from = 0, to = 0; from < m.rows; from++)
        for (int copy = 0; copy < (int)*at(counts, from, 0); copy++)
            assign(rows_of(repeated, to++, 1), rows_of(m, from, 1));
    return repeated;
}

static matrix stretched(matrix m, matrix like)
{
    assert_true((m.rows == 1 || m.rows == like.rows) && (m.cols == 1 || m.cols == like.cols));
    m.row_stride *= m.rows > 1;
    m.col_stride *= m.cols > 1;
    return m;
}

static matrix combined(matrix a, char operation, matrix b)
{
    matrix result = zeros(a.rows, a.cols);
    b = stretched(b, a);
    FOR_CELLS (a, i, j) {
        double left = *at(a, i, j);
        double right = *at(b, i, j);
        if (operation == '+' || operation == '-')
            *at(result, i, j) = operation == '+' ? left + right : left - right;
        else
            *at(result, i, j) = operation == '*' ? left * right : left / right;
    }
    return result;
}

matrix plus(matrix a, matrix b)
{
    return combined(a, '+', b);
}

matrix minus(matrix a, matrix b)
{
    return combined(a, '-', b);
}

matrix times(matrix a, matrix b)
{
    return combined(a, '*', b);
}

matrix over(matrix a, matrix b)
{
    return combined(a, '/', b);
}

matrix scaled(matrix m, double factor)
{
    return times(m, filled(1, 1, factor));
}

matrix mapped(matrix m, double (*function)(double))
{
    matrix result = zeros(m.rows, m.cols);
    FOR_CELLS (m, i, j)
        *at(result, i, j) = function(*at(m, i, j));
    return result;
}

matrix product(matrix a, matrix b)
{
    assert_int_equal(a.cols, b.rows);
    matrix result = zeros(a.rows, b.cols);
    FOR_CELLS (result, i, j) {
        double sum = 0;
        for (int64_t k = 0; k < a.cols; k++)
            sum += *at(a, i, k) * *at(b, k, j);
        *at(result, i, j) = sum;
    }
    return result;
}

matrix diagonal_of(matrix square)
{
    square.col_stride += square.row_stride;
    return copy_of(rows_of(square, 0, 1));
}

static void add_row(matrix m, int64_t to, double factor, int64_t from)
{
    for (int64_t j = 0; j < m.cols; j++)
        *at(m, to, j) += factor * *at(m, from, j);
}

matrix solve(matrix a, matrix b)
{
    matrix both = side_by_side(a, b);
    for (int64_t k = 0; k < a.rows; k++) {
        /* Adding rows of the pivot's sign enlarges it, as exchanging them would. */
        for (int64_t i = k + 1; i < a.rows; i++)
            if (fabs(*at(both, i, k)) > fabs(*at(both, k, k)))
                add_row(both, k, copysign(1, *at(both, i, k) * *at(both, k, k)), i);
        for (int64_t i = 0; i < a.rows; i++)
            if (i != k)
                add_row(both, i, -*at(both, i, k) / *at(both, k, k), k);
    }
    return over(columns_of(both, a.cols, b.cols),
                transposed(diagonal_of(columns_of(both, 0, a.cols))));
}

matrix orthonormalized(matrix m)
{
    matrix result = copy_of(m);
    for (int64_t j = 0; j < m.cols; j++) {
        matrix earlier = columns_of(result, 0, j);
        matrix column = columns_of(m, j, 1);
        column = minus(column, product(earlier, product(transposed(earlier), column)));
        assign(columns_of(result, j, 1), scaled(column, 1 / sqrt(sum_of(times(column, column)))));
    }
    return result;
}

static void turn_columns(matrix m, int64_t p, int64_t q, double angle)
{
    for (int64_t i = 0; i < m.rows; i++) {
        double first = *at(m, i, p);
        double second = *at(m, i, q);
        *at(m, i, p) = cos(angle) * first + sin(angle) * second;
        *at(m, i, q) = cos(angle) * second - sin(angle) * first;
    }
}

matrix eigenvectors(matrix symmetric, matrix *values)
{
    matrix a = copy_of(symmetric);
    matrix vectors = identity(a.rows);
    for (int sweep = 0; sweep < 30; sweep++) {
        for (int64_t p = 0; p < a.rows; p++) {
            for (int64_t q = p + 1; q < a.rows; q++) {
                /* Of the angles that clear a[p, q], this one leaves the larger value at p. */
                double angle = atan2(2 * *at(a, p, q), *at(a, p, p) - *at(a, q, q)) / 2;
                turn_columns(a, p, q, angle);
                turn_columns(transposed(a), p, q, angle);
                turn_columns(vectors, p, q, angle);
            }
        }
    }
    *values = diagonal_of(a);
    return vectors;
}

double sum_of(matrix m)
{
    double sum = 0;
    FOR_CELLS (m, i, j)
        sum += *at(m, i, j);
    return sum;
}

double max_abs(matrix m)
{
    double largest = 0;
    FOR_CELLS (m, i, j) {
        if (isnan(*at(m, i, j)))
            return NAN;
        largest = fmax(largest, fabs(*at(m, i, j)));
    }
    return largest;
}

static matrix shares_of(matrix weights, int64_t rows)
{
    return weights.data ? scaled(weights, 1 / sum_of(weights)) : filled(rows, 1, 1 / (double)rows);
}

matrix mean_of(matrix m, matrix weights)
{
    return product(transposed(shares_of(weights, m.rows)), m);
}

matrix centered(matrix m, matrix weights)
{
    return minus(m, mean_of(m, weights));
}

matrix covariance(matrix a, matrix b, matrix weights)
{
    matrix weighted = times(centered(a, weights), shares_of(weights, a.rows));
    return product(transposed(weighted), centered(b, weights));
}

matrix deviation_of(matrix m, matrix weights)
{
    matrix offsets = centered(m, weights);
    return mapped(mean_of(times(offsets, offsets), weights), sqrt);
}

matrix zscores(matrix m, matrix weights)
{
    return over(centered(m, weights), deviation_of(m, weights));
}

matrix correlation(matrix a, matrix b, matrix weights)
{
    return covariance(zscores(a, weights), zscores(b, weights), weights);
}

matrix least_squares_fit(matrix x, matrix y, matrix weights)
{
    matrix z = zscores(x, weights);
    matrix slopes = solve(covariance(z, z, weights), covariance(z, y, weights));
    return plus(product(z, slopes), mean_of(y, weights));
}
