#include "linalg/small_product.h"

#include "kernels/kernels.h"

/* Rows of b are a tile's columns. A strip of them and its results lie side by side in one tile, and
 * a block of a with this side stays in the second cache. */
constexpr int64_t SIDE = 192;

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

/* Blocks of the product are claimed by any thread. Each is computed alone, so that changes no bit.
 */
typedef struct blocked {
    const icai_kernels *kernels;
    icai_mat a, b, c;
    int64_t workers, strips, blocks;
    int64_t tile_size;
    double *tiles; /* one for each worker */
    atomic_int_fast64_t next;
} blocked;

static void fill_block(const blocked *job, int64_t i, int64_t j, double *tile)
{
    int64_t rows = icai_min(SIDE, job->c.rows - i), cols = icai_min(ICAI_STRIP, job->c.cols - j);
    icai_mat inputs = {tile, .cols = ICAI_STRIP, ICAI_TILE, 1};
    icai_mat outputs = {tile + ICAI_STRIP, rows, ICAI_STRIP, ICAI_TILE, 1};
    icai_fill(outputs, 0);
    for (int64_t k = 0; k < job->a.cols; k += SIDE) {
        inputs.rows = icai_min(SIDE, job->a.cols - k);
        icai_assign(icai_col_range(inputs, 0, cols), icai_block(job->b, k, j, inputs.rows, cols));
        icai_fill(icai_col_range(inputs, cols, ICAI_STRIP - cols), 0);
        job->kernels->combine_more(&ICAI_AT(job->a, i, k), job->a.row_stride, rows, inputs.rows,
                                   inputs.values, ICAI_STRIP, outputs.values, &(icai_lookahead){});
    }
    icai_assign(icai_block(job->c, i, j, rows, cols), outputs);
}

static void fill_blocks(void *shared, int64_t worker)
{
    blocked *job = shared;
    for (int64_t n; worker < job->workers && (n = job->next++) < job->blocks;)
        fill_block(job, n / job->strips * SIDE, n % job->strips * ICAI_STRIP,
                   job->tiles + worker * job->tile_size);
}

static void fill_by_kernel(icai_call *call, icai_mat a, icai_mat b, icai_mat c)
{
    blocked job = {icai_kernels_for(call->ctx, ICA_FLOAT64),
                   a.col_stride == 1 ? a : icai_copy(call, a),
                   b,
                   c,
                   .strips = icai_divide_up(c.cols, ICAI_STRIP),
                   .tile_size = icai_min(SIDE, icai_max(a.rows, a.cols)) * ICAI_TILE};
    job.blocks = job.strips * icai_divide_up(c.rows, SIDE);
    job.workers =
        icai_workers_for(call, (double)c.rows * (double)c.cols * (double)a.cols, job.blocks);
    job.tiles = icai_raw_scratch(call, job.workers * job.tile_size, sizeof(double));
    if (job.workers > 1)
        icai_pool_open_job(&call->pool, fill_blocks, &job);
    fill_blocks(&job, 0);
    if (job.workers > 1)
        icai_pool_close_job(&call->pool);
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
        fill_by_kernel(call, a, b, c);
}
