#include "pass/fence.h"

#include "linalg/dense.h"

#include <math.h>

/* Directions to project on at once. It keeps their columns small enough for the stack, so that
 * loading a tile needs no scratch. */
enum { BLOCK = 6 };

static bool reads_column(const icai_fence *fence, int64_t col)
{
    return fence->points.rows > 0 || icai_largest_magnitude(icai_col(fence->factors, col)) != 0 ||
           icai_largest_magnitude(icai_col(fence->spared, col)) != 0;
}

static void add_compact_form(icai_call *call, icai_fence *fence)
{
    int64_t *reads = ICAI_NEW(call, int64_t, fence->center.cols), count = 0;
    for (int64_t col = 0; col < fence->center.cols; col++)
        if (reads_column(fence, col))
            reads[count++] = col;
    icai_fence *compact = ICAI_NEW(call, icai_fence, 1);
    *compact = (icai_fence){icai_cols_in_order(call, fence->center, reads, count),
                            icai_cols_in_order(call, fence->factors, reads, count),
                            icai_cols_in_order(call, fence->spared, reads, count), fence->points,
                            .offsets = fence->offsets};
    fence->reads = reads;
    fence->read_count = count;
    fence->compact = compact;
}

const icai_fence *icai_new_fence(icai_call *call, icai_mat center, icai_mat factors,
                                 icai_mat spared, icai_mat points)
{
    icai_fence *fence = ICAI_NEW(call, icai_fence, 1);
    *fence =
        (icai_fence){icai_copy(call, center), icai_copy(call, factors), icai_copy(call, spared),
                     points, .offsets = icai_product_t(call, center, factors)};
    if (spared.rows > 0)
        fence->offsets =
            icai_side_by_side(call, fence->offsets, icai_product_t(call, center, spared));
    add_compact_form(call, fence);
    return fence;
}

void icai_fence_distances(const icai_fence *fence, const icai_kernels *kernels,
                          const double *values, int64_t rows, double *distances)
{
    alignas(ICAI_ALIGNMENT) double along[BLOCK * ICAI_TILE];
    icai_lookahead nothing = {};
    int64_t width = fence->center.cols;
    kernels->fill(0, rows, distances);
    for (int64_t i = 0; i < fence->factors.rows; i += BLOCK) {
        int64_t count = icai_min(BLOCK, fence->factors.rows - i);
        kernels->combine(&ICAI_AT(fence->factors, i, 0), count, width, values, rows, along,
                         &nothing);
        kernels->squares(along, count, (icai_frame){.center = fence->offsets.values + i}, nullptr,
                         rows, nullptr, distances, &nothing);
    }
    for (int64_t i = 0; i < fence->spared.rows; i++) {
        double offset = fence->offsets.values[fence->factors.rows + i];
        kernels->combine(&ICAI_AT(fence->spared, i, 0), 1, width, values, rows, along, &nothing);
        for (int64_t j = 0; j < rows; j++)
            if (icai_square(along[j] - offset) > ICAI_CONE * distances[j] - 1)
                distances[j] = 0;
    }
    for (int64_t i = 0; i < fence->points.rows; i++)
        for (int64_t j = 0; j < rows; j++) {
            int64_t col = 0;
            while (col < width && values[col * ICAI_TILE + j] == ICAI_AT(fence->points, i, col))
                col++;
            distances[j] = col == width ? INFINITY : distances[j];
        }
}
