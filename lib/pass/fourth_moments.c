#include "pass/fourth_moments.h"

#include "linalg/dense.h"

/* The sums are the moments, then the weight. */
typedef struct multiplying {
    const icai_signal *signal;
    const icai_kernels *kernels; /* of the pass's precision */
    icai_mat matrix;             /* from r to y */
    const int64_t *blocks;
} multiplying;

/* The pairs k <= l with k from `first` on. */
static int64_t pairs_from(int64_t size, int64_t first)
{
    return (size - first) * (size - first + 1) / 2;
}

/* A tile's scratch holds y, y times the root of the weight, those roots, the pairs (i, j) of one j,
 * and then all the pairs, whose room first serves the rule and r. */
static int64_t own_columns(const multiplying *job)
{
    return 3 * job->matrix.rows + 1;
}

static bool multiply_tile(const void *shared, const icai_tile *tile)
{
    const multiplying *job = shared;
    const icai_signal *signal = job->signal;
    int64_t size = job->matrix.rows, rows = tile->rows, pairs = pairs_from(size, 0);
    double *y = tile->scratch, *weighted = ICAI_COLUMN(y, size),
           *roots = ICAI_COLUMN(weighted, size);
    double *lower = ICAI_COLUMN(roots, 1), *rest = ICAI_COLUMN(y, own_columns(job));

    const double *weights = icai_part_weights(&signal->part, tile, rest);
    tile->sums[job->blocks[size]] += tile->kernels->total(weights, rows);
    tile->kernels->roots(weights, rows, roots);
    icai_project(tile, job->matrix, (icai_frame){signal->center.values, signal->scale.values},
                 nullptr, rest, y);
    tile->kernels->center(y, size, (icai_frame){}, roots, rows, weighted);

    for (int64_t j = size - 1; j >= 0; j--) {
        const double *factors = ICAI_COLUMN(weighted, j);
        int64_t later = pairs_from(size, j);
        void *upper = (char *)rest + (pairs - later) * ICAI_TILE * job->kernels->size;
        job->kernels->center(ICAI_COLUMN(y, j), size - j, (icai_frame){}, factors, rows, upper);
        job->kernels->center(y, j + 1, (icai_frame){}, factors, rows, lower);
        job->kernels->cross(lower, j + 1, upper, later, rows, tile->sums + job->blocks[j],
                            tile->ahead);
    }
    return true;
}

icai_fourth_moments icai_fourth_moments_of(icai_call *call, const icai_signal *signal, icai_mat w,
                                           ica_type precision)
{
    int64_t size = w.rows, *blocks = ICAI_NEW(call, int64_t, size + 1);
    for (int64_t j = 0; j < size; j++)
        blocks[j + 1] = blocks[j] + (j + 1) * pairs_from(size, j);
    multiplying job = {signal, icai_kernels_for(call->ctx, precision),
                       icai_product(call, w, signal->whitener), blocks};
    int64_t rest = icai_max(icai_max(pairs_from(size, 0), icai_projection_scratch(job.matrix.cols)),
                            icai_rule_scratch(signal->part.rule));
    double *sums = icai_run_pass(call, signal->part.rows,
                                 &(icai_pass){multiply_tile, &job, .sums = blocks[size] + 1,
                                              .scratch = own_columns(&job) + rest,
                                              .work = 2 * size * job.matrix.cols + blocks[size],
                                              .access = icai_rule_access(signal->part.rule)});
    double weight = sums[blocks[size]];
    icai_scale(icai_mat_over(sums, 1, blocks[size]), weight > 0 ? 1 / weight : 0);
    return (icai_fourth_moments){size, blocks, sums};
}

double icai_fourth_moment(const icai_fourth_moments *moments, int64_t a, int64_t b, int64_t c,
                          int64_t d)
{
    int64_t i = icai_min(a, c), l = icai_max(b, d), size = moments->size;
    int64_t j = icai_min(icai_max(a, c), icai_min(b, d)), k = a + b + c + d - i - j - l;
    int64_t columns = pairs_from(size, j);
    return moments->values[moments->blocks[j] + (i + 1) * columns - pairs_from(size, k) + l - k];
}
