#include "linalg/matrix.h"

#include "core/progress.h"
#include "core/view.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define EACH_ELEMENT(matrix, i, j)                                                                 \
    for (int64_t i = 0; (i) < (matrix).rows; (i)++)                                                \
        for (int64_t j = 0; (j) < (matrix).cols; (j)++)

/* A matrix of this many values takes milliseconds to fill, and a stage makes several in a row. */
constexpr int64_t WORTH_A_LOOK_FOR_CANCEL = 1 << 22;

static icai_mat blank(icai_call *call, int64_t rows, int64_t cols)
{
    if (rows * cols >= WORTH_A_LOOK_FOR_CANCEL)
        icai_look_for_cancel(call);
    return icai_mat_over(icai_raw_scratch(call, rows * cols, sizeof(double)), rows, cols);
}

icai_mat icai_zeros(icai_call *call, int64_t rows, int64_t cols)
{
    icai_mat result = blank(call, rows, cols);
    memset(result.values, 0, (size_t)(rows * cols) * sizeof(double));
    return result;
}

icai_mat icai_filled(icai_call *call, int64_t rows, int64_t cols, double value)
{
    icai_mat result = blank(call, rows, cols);
    icai_fill(result, value);
    return result;
}

icai_mat icai_identity(icai_call *call, int64_t size)
{
    icai_mat result = icai_zeros(call, size, size);
    icai_fill(icai_diagonal(result), 1);
    return result;
}

icai_mat icai_random_matrix(icai_call *call, int64_t rows, int64_t cols)
{
    icai_mat result = blank(call, rows, cols);
    EACH_ELEMENT (result, i, j)
        ICAI_AT(result, i, j) = icai_near_normal(&call->random);
    return result;
}

icai_mat icai_copy(icai_call *call, icai_mat a)
{
    icai_mat result = blank(call, a.rows, a.cols);
    icai_assign(result, a);
    return result;
}

icai_mat icai_scaled(icai_call *call, icai_mat a, double factor)
{
    icai_mat result = icai_copy(call, a);
    icai_scale(result, factor);
    return result;
}

icai_mat icai_plus(icai_call *call, icai_mat a, double factor, icai_mat b)
{
    icai_mat result = icai_copy(call, a);
    icai_add(result, factor, b);
    return result;
}

icai_mat icai_side_by_side(icai_call *call, icai_mat left, icai_mat right)
{
    icai_mat result = blank(call, left.rows, left.cols + right.cols);
    icai_assign(icai_col_range(result, 0, left.cols), left);
    icai_assign(icai_col_range(result, left.cols, right.cols), right);
    return result;
}

void icai_assign_scaled(icai_mat to, icai_mat left, icai_mat a, icai_mat right)
{
    EACH_ELEMENT (a, i, j)
        ICAI_AT(to, i, j) = (left.cols ? ICAI_AT(left, 0, i) : 1) * ICAI_AT(a, i, j) *
                            (right.cols ? ICAI_AT(right, 0, j) : 1);
}

icai_mat icai_scale_rows_cols(icai_call *call, icai_mat left, icai_mat a, icai_mat right)
{
    icai_mat result = blank(call, a.rows, a.cols);
    icai_assign_scaled(result, left, a, right);
    return result;
}

icai_mat icai_reciprocals(icai_call *call, icai_mat a)
{
    icai_mat result = blank(call, a.rows, a.cols);
    EACH_ELEMENT (a, i, j)
        ICAI_AT(result, i, j) = ICAI_AT(a, i, j) != 0 ? 1 / ICAI_AT(a, i, j) : 0;
    return result;
}

icai_mat icai_roots(icai_call *call, icai_mat a)
{
    icai_mat result = blank(call, a.rows, a.cols);
    EACH_ELEMENT (a, i, j)
        ICAI_AT(result, i, j) = ICAI_AT(a, i, j) > 0 ? sqrt(ICAI_AT(a, i, j)) : 0;
    return result;
}

icai_mat icai_rows_in_order(icai_call *call, icai_mat a, const int64_t *order, int64_t count)
{
    icai_mat result = blank(call, count, a.cols);
    for (int64_t i = 0; i < count; i++)
        icai_assign(icai_row(result, i), icai_row(a, order[i]));
    return result;
}

icai_mat icai_cols_in_order(icai_call *call, icai_mat a, const int64_t *order, int64_t count)
{
    icai_mat result = blank(call, a.rows, count);
    EACH_ELEMENT (result, i, j)
        ICAI_AT(result, i, j) = ICAI_AT(a, i, order[j]);
    return result;
}

icai_mat icai_entries_in_order(icai_call *call, icai_mat vector, const int64_t *order,
                               int64_t count)
{
    return icai_cols_in_order(call, vector, order, count);
}

typedef struct ranked {
    double value;
    int64_t index;
} ranked;

static int larger_first(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

int64_t *icai_descending_order(icai_call *call, icai_mat values)
{
    int64_t *order = ICAI_NEW(call, int64_t, values.cols);
    icai_mark mark = icai_here(call);
    ranked *list = ICAI_NEW(call, ranked, values.cols);
    for (int64_t i = 0; i < values.cols; i++)
        list[i] = (ranked){ICAI_AT(values, 0, i), i};
    qsort(list, (size_t)values.cols, sizeof *list, larger_first);
    for (int64_t i = 0; i < values.cols; i++)
        order[i] = list[i].index;
    icai_rewind(call, mark);
    return order;
}

void icai_assign(icai_mat to, icai_mat from)
{
    EACH_ELEMENT (to, i, j)
        ICAI_AT(to, i, j) = ICAI_AT(from, i, j);
}

void icai_fill(icai_mat a, double value)
{
    EACH_ELEMENT (a, i, j)
        ICAI_AT(a, i, j) = value;
}

void icai_scale(icai_mat a, double factor)
{
    EACH_ELEMENT (a, i, j)
        ICAI_AT(a, i, j) *= factor;
}

void icai_add(icai_mat to, double factor, icai_mat b)
{
    EACH_ELEMENT (to, i, j)
        ICAI_AT(to, i, j) += factor * ICAI_AT(b, i, j);
}

/* By squares, whose lines stay in the cache while they are read down the columns. */
void icai_mirror_lower(icai_mat a)
{
    enum { SIDE = 32 };
    for (int64_t top = 0; top < a.rows; top += SIDE)
        for (int64_t j = top; j < a.rows; j++)
            for (int64_t i = top; i < icai_min(top + SIDE, j); i++)
                ICAI_AT(a, i, j) = ICAI_AT(a, j, i);
}

double icai_bring_near_one(icai_mat a)
{
    double largest = icai_largest_magnitude(a);
    double size = isnormal(largest) ? ldexp(1, ilogb(largest)) : 1;
    icai_scale(a, 1 / size);
    return size;
}

ica_status icai_copy_out(ica_ctx *ctx, const char *name, icai_mat a, const ica_matrix *out)
{
    ica_status status = icai_check_output(ctx, name, out, a.rows, a.cols);
    if (status != ICA_OK)
        return status;
    if (out->type == ICA_FLOAT32 && icai_largest_magnitude(a) > FLT_MAX)
        return icai_refuse(ctx, ICA_ERR_NUMERIC, "%s is too large for float32", name);
    EACH_ELEMENT (a, i, j)
        icai_set_cell(out, i, j, ICAI_AT(a, i, j));
    return ICA_OK;
}

double icai_sum(icai_mat a)
{
    double sum = 0;
    EACH_ELEMENT (a, i, j)
        sum += ICAI_AT(a, i, j);
    return sum;
}

/* In independent parts, which the compiler can vectorise without reordering any sum. */
double icai_dot(icai_mat a, icai_mat b)
{
    enum { PARTS = 8 };
    double parts[PARTS] = {};
    int64_t whole = a.col_stride == 1 && b.col_stride == 1 ? a.cols / PARTS * PARTS : 0;
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t j = 0; j < whole; j += PARTS)
            for (int k = 0; k < PARTS; k++)
                parts[k] += a.values[i * a.row_stride + j + k] * b.values[i * b.row_stride + j + k];
        for (int64_t j = whole; j < a.cols; j++)
            parts[0] += ICAI_AT(a, i, j) * ICAI_AT(b, i, j);
    }
    return icai_sum(icai_mat_over(parts, 1, PARTS));
}

double icai_largest_magnitude(icai_mat a)
{
    double largest = 0;
    EACH_ELEMENT (a, i, j) {
        double magnitude = fabs(ICAI_AT(a, i, j));
        if (!(magnitude <= largest)) {
            if (isnan(magnitude))
                return magnitude;
            largest = magnitude;
        }
    }
    return largest;
}

double icai_length(icai_mat a)
{
    /* Long vectors repay a try without divisions. Squares lost under so large a sum are nothing. */
    enum { LONG = 256 };
    double plain = a.cols >= LONG ? icai_dot(a, a) : 0;
    if (plain > 1e-200 && isfinite(plain))
        return sqrt(plain);
    double largest = icai_largest_magnitude(a), sum = 0;
    if (largest == 0)
        return 0;
    EACH_ELEMENT (a, i, j)
        sum += icai_square(ICAI_AT(a, i, j) / largest);
    return largest * sqrt(sum);
}

bool icai_is_finite(icai_mat a)
{
    return isfinite(icai_largest_magnitude(a));
}
