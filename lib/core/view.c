#include "core/view.h"

#include "core/context.h"

#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>

/* Beyond any address space, yet two such reaches of 8-byte values stay under 2^63 bytes. */
constexpr int64_t LONGEST_REACH = INT64_C(1) << 58;

static bool within_reach(int64_t count, int64_t stride)
{
    int64_t reach;
    return count <= LONGEST_REACH && !ckd_mul(&reach, count, stride) && reach <= LONGEST_REACH &&
           reach >= -LONGEST_REACH;
}

static const char *problem_with(const ica_matrix *view)
{
    if (!view)
        return "is NULL";
    if (view->type != ICA_FLOAT64 && view->type != ICA_FLOAT32)
        return "has a type other than ICA_FLOAT32 or ICA_FLOAT64";
    if (view->rows < 0 || view->cols < 0)
        return "has a negative size";
    if (!view->data && view->rows > 0 && view->cols > 0)
        return "has NULL data";
    if ((uintptr_t)view->data & (uintptr_t)(icai_type_size(view->type) - 1))
        return "is not aligned for its type";
    if (!within_reach(view->rows, view->row_stride) || !within_reach(view->cols, view->col_stride))
        return "has a size or stride that no memory could hold";
    return nullptr;
}

ica_status icai_check_input(ica_ctx *ctx, const char *name, const ica_matrix *view, int64_t rows,
                            int64_t cols)
{
    const char *problem = problem_with(view);
    if (problem)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s %s", name, problem);
    if (rows != ICAI_ANY && view->rows != rows)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s has %" PRId64 " rows, but needs %" PRId64,
                           name, view->rows, rows);
    if (cols != ICAI_ANY && view->cols != cols)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s has %" PRId64 " columns, but needs %" PRId64,
                           name, view->cols, cols);
    return ICA_OK;
}

ica_status icai_check_output(ica_ctx *ctx, const char *name, const ica_matrix *view, int64_t rows,
                             int64_t cols)
{
    ica_status status = icai_check_input(ctx, name, view, rows, cols);
    if (status != ICA_OK || view->rows == 0 || view->cols == 0)
        return status;
    if ((view->rows > 1 && view->row_stride == 0) || (view->cols > 1 && view->col_stride == 0))
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s is a result, but has a stride of 0", name);
    return ICA_OK;
}

ica_status icai_refuse_cell(ica_ctx *ctx, ica_status status, const char *name, int64_t row,
                            int64_t col, double value)
{
    const char *what = isnan(value) ? "NaN" : isinf(value) ? "infinite" : "negative";
    return icai_refuse(ctx, status, "%s[%" PRId64 ", %" PRId64 "] is %s", name, row, col, what);
}
