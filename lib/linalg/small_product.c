#include "linalg/small_product.h"

#include "kernels/kernels.h"

/* Rows of b are a tile's columns. A block of them and its results lie side by side in one tile. */
constexpr int64_t SIDE = ICAI_TILE / 2 / ICAI_STRIP * ICAI_STRIP;

/* Up to this order, and for a single row or column, padding to a strip costs more than it gains. */
constexpr int64_t LARGEST_FOR_LOOPS = 8;

/* Four entries of a row at a time, which stay in registers. A last block repeats its last column.
 */
static void fill_by_loops(icai_mat a, icai_mat b, icai_mat c)
{
    enum { WIDTH = 4 };
    for (int64_t j = 0; j < c.cols; j += WIDTH) {
        int64_t cols[WIDTH];
        for (int v = 0; v < WIDTH; v++)
            cols[v] = icai_min(j + v, c.cols - 1);
        for (int64_t i = 0; i < c.rows; i++) {
            double sums[WIDTH] = {};
            for (int64_t k = 0; k < a.cols; k++)
                for (int v = 0; v < WIDTH; v++)
                    sums[v] += ICAI_AT(a, i, k) * ICAI_AT(b, k, cols[v]);
            for (int v = 0; v < WIDTH; v++)
                ICAI_AT(c, i, cols[v]) = sums[v];
        }
    }
}

/* A long row is a sum of b's rows, each read in one sweep. */
static void add_rows(icai_mat a, icai_mat b, icai_mat c)
{
    for (int64_t k = 0; k < a.cols; k++)
        icai_add(c, ICAI_AT(a, 0, k), icai_row(b, k));
}

static void add_by_kernel(icai_call *call, icai_mat a, icai_mat b, icai_mat c)
{
    const icai_kernels *kernels = icai_kernels_for(call->ctx, ICA_FLOAT64);
    int64_t most_rows = icai_min(SIDE, a.rows), most_depth = icai_min(SIDE, a.cols);
    double *tile =
        icai_raw_scratch(call, icai_max(most_rows, most_depth) * ICAI_TILE, sizeof(double));
    double *packed = icai_raw_scratch(call, most_rows * most_depth, sizeof(double));
    for (int64_t j = 0; j < c.cols; j += SIDE)
        for (int64_t k = 0; k < a.cols; k += SIDE) {
            int64_t cols = icai_min(SIDE, c.cols - j), depth = icai_min(SIDE, a.cols - k);
            int64_t padded = icai_round_up(cols, ICAI_STRIP);
            icai_assign((icai_mat){tile, depth, cols, ICAI_TILE, 1},
                        icai_block(b, k, j, depth, cols));
            icai_fill((icai_mat){tile + cols, depth, padded - cols, ICAI_TILE, 1}, 0);
            for (int64_t i = 0; i < c.rows; i += SIDE) {
                int64_t rows = icai_min(SIDE, c.rows - i);
                icai_mat left = icai_block(a, i, k, rows, depth);
                if (left.col_stride != 1 || left.row_stride != depth) {
                    icai_assign(icai_mat_over(packed, rows, depth), left);
                    left.values = packed;
                }
                kernels->combine(left.values, rows, depth, tile, padded, tile + SIDE,
                                 &(icai_lookahead){});
                icai_add(icai_block(c, i, j, rows, cols), 1,
                         (icai_mat){tile + SIDE, rows, cols, ICAI_TILE, 1});
            }
        }
}

void icai_multiply_small(icai_call *call, icai_mat a, icai_mat b, icai_mat c)
{
    if (c.rows * icai_round_up(c.cols, ICAI_STRIP) >
        2 * c.cols * icai_round_up(c.rows, ICAI_STRIP)) {
        icai_mat left = icai_transposed(b);
        b = icai_transposed(a);
        a = left;
        c = icai_transposed(c);
    }
    if (c.rows == 1 && c.cols >= ICAI_STRIP && b.col_stride == 1)
        add_rows(a, b, c);
    else if (c.rows == 1 || c.cols <= LARGEST_FOR_LOOPS)
        fill_by_loops(a, b, c);
    else
        add_by_kernel(call, a, b, c);
}
