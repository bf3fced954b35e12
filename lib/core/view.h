/* Checking the caller's matrix views, and reaching single cells of them. */
#ifndef ICAI_VIEW_H
#define ICAI_VIEW_H

#include "ica/ica.h"

/* In place of an expected size. */
enum { ICAI_ANY = -1 };

static inline int64_t icai_type_size(ica_type type)
{
    return type == ICA_FLOAT32 ? sizeof(float) : sizeof(double);
}

/* The view's pointer is const so that const arrays need no cast; a result's memory is not. */
static inline void *icai_writable(const ica_matrix *view)
{
    return (void *)view->data;
}

static inline ica_matrix icai_view_columns(ica_matrix view, int64_t first, int64_t count)
{
    view.data = (const char *)view.data + first * view.col_stride * icai_type_size(view.type);
    view.cols = count;
    return view;
}

static inline double icai_cell(const ica_matrix *view, int64_t row, int64_t col)
{
    int64_t at = row * view->row_stride + col * view->col_stride;
    return view->type == ICA_FLOAT32 ? ((const float *)view->data)[at]
                                     : ((const double *)view->data)[at];
}

static inline void icai_set_cell(const ica_matrix *view, int64_t row, int64_t col, double value)
{
    int64_t at = row * view->row_stride + col * view->col_stride;
    if (view->type == ICA_FLOAT32)
        ((float *)icai_writable(view))[at] = (float)value;
    else
        ((double *)icai_writable(view))[at] = value;
}

/* A quick test that most small views pass, and no view that the next two would refuse. */
static inline bool icai_is_plain_view(const ica_matrix *view, int64_t rows, int64_t cols)
{
    return view && view->rows == rows && view->cols == cols && view->data &&
           (view->type == ICA_FLOAT64 || view->type == ICA_FLOAT32) &&
           ((uintptr_t)view->data & (uintptr_t)(icai_type_size(view->type) - 1)) == 0 &&
           ((uint64_t)rows | ((uint64_t)view->row_stride - 1) | ((uint64_t)view->col_stride - 1)) <=
               UINT32_MAX / 8;
}

/* Whether a view is usable and has the given shape. If not, the context's message says why. */
[[nodiscard]] ica_status icai_check_input(ica_ctx *ctx, const char *name, const ica_matrix *view,
                                          int64_t rows, int64_t cols);
[[nodiscard]] ica_status icai_check_output(ica_ctx *ctx, const char *name, const ica_matrix *view,
                                           int64_t rows, int64_t cols);

/* Names a cell that is NaN, infinite or, failing that, negative. Returns `status`. */
ica_status icai_refuse_cell(ica_ctx *ctx, ica_status status, const char *name, int64_t row,
                            int64_t col, double value);

#endif
