/* The eigenvectors of a a' give the largest singular values well, and the rest badly. So those are
 * taken out, and the same is done with what is left of `a`. */
#include "linalg/stepwise_svd.h"

#include "linalg/lapack.h"
#include "linalg/stepwise_eigen.h"

#include <math.h>

/* The short side squared, times the long one. dgesdd takes about half a second on it. */
constexpr double MOST_AT_ONCE = 1e9;

/* The least eigenvalue that a round takes, over its largest. Its error is then that of moving `a`
 * by a hundred roundings of its norm, which at these sizes is near dgesdd's own. */
constexpr double RESOLVED = 1e-4;

/* a = left' diag(values) right. Past the first `done` rows, `right` still holds the values. */
typedef struct peeling {
    icai_mat left, values, right;
    int64_t done;
    double size;    /* that those rows have been divided by */
    bool exhausted; /* they are arbitrary, with values of 0 */
} peeling;

static icai_mat rest_of(const peeling *svd, icai_mat rows)
{
    return icai_row_range(rows, svd->done, rows.rows - svd->done);
}

/* Returns false if the rest lay in the span of what is done, so that only rounding remains. */
static bool deflate_rest(icai_call *call, peeling *svd)
{
    icai_mat rest = rest_of(svd, svd->right), done = icai_row_range(svd->right, 0, svd->done);
    double squares[2];
    svd->size *= icai_bring_near_one(rest);
    for (int round = 0; round < 2; round++) {
        icai_gemm(call, -1, icai_gemm_product(call, rest, icai_transposed(done)), done, rest);
        squares[round] = icai_dot(rest, rest);
    }
    return isnormal(squares[1]) && squares[1] > squares[0] / 4;
}

/* One Newton-Schulz step, on rows that are within 1e-12 of orthonormal. */
static void polish(icai_call *call, icai_mat rows)
{
    icai_mat excess = icai_gemm_product(call, rows, icai_transposed(rows));
    for (int64_t i = 0; i < rows.rows; i++)
        ICAI_AT(excess, i, i) -= 1;
    icai_add(rows, -0.5, icai_gemm_product(call, excess, rows));
}

static int peel(icai_call *call, peeling *svd)
{
    icai_mat rest = rest_of(svd, svd->right), left = rest_of(svd, svd->left);
    while (!deflate_rest(call, svd)) {
        /* Ranks may differ in coming here, so the call's own random numbers are left alone. */
        icai_random kept = call->random;
        call->random = (icai_random){(uint64_t)svd->done, .drawn = 0};
        icai_add(rest, 1, icai_random_matrix(call, rest.rows, rest.cols));
        call->random = kept;
        svd->exhausted = true;
    }
    svd->size *= icai_bring_near_one(rest);
    icai_mat turn = icai_zeros(call, rest.rows, rest.rows);
    double *negated = ICAI_NEW(call, double, rest.rows);
    icai_gemm(call, -1, rest, icai_transposed(rest), turn);
    int info = icai_diagonalise(call, turn, negated);
    icai_assign(rest, icai_gemm_product(call, turn, rest));
    icai_assign(left, svd->done > 0 ? icai_gemm_product(call, turn, left) : turn);
    int64_t count = 0;
    for (; count < rest.rows && negated[count] <= RESOLVED * negated[0]; count++) {
        double length = sqrt(icai_dot(icai_row(rest, count), icai_row(rest, count)));
        icai_scale(icai_row(rest, count), 1 / length);
        svd->values.values[svd->done + count] = svd->exhausted ? 0 : svd->size * length;
    }
    polish(call, icai_row_range(rest, 0, count));
    svd->done += count;
    return info;
}

/* For a matrix with no more rows than columns, and results of any layout. */
static int decompose_wide(icai_call *call, icai_mat a, icai_mat left, double *values,
                          icai_mat right)
{
    peeling svd = {icai_zeros(call, a.rows, a.rows), icai_zeros(call, 1, a.rows),
                   a.col_stride == 1 ? a : icai_copy(call, a), .size = 1};
    int info = 0;
    for (icai_mark mark = icai_here(call); svd.done < a.rows && info == 0; icai_rewind(call, mark))
        info = peel(call, &svd);
    const int64_t *order = icai_descending_order(call, svd.values);
    for (int64_t i = 0; i < a.rows; i++) {
        values[i] = svd.values.values[order[i]];
        icai_assign(icai_col(left, i), icai_row(svd.left, order[i]));
        icai_assign(icai_row(right, i), icai_row(svd.right, order[i]));
    }
    return info;
}

bool icai_svd_goes_by_steps(icai_mat a)
{
    return (double)a.rows * (double)a.cols * (double)icai_min(a.rows, a.cols) > MOST_AT_ONCE;
}

int icai_decompose(icai_call *call, icai_mat a, icai_mat left, double *values, icai_mat right)
{
    if (!icai_svd_goes_by_steps(a))
        return icai_gesdd(call, a, left, values, right);
    return a.rows <= a.cols ? decompose_wide(call, a, left, values, right)
                            : decompose_wide(call, icai_transposed(a), icai_transposed(right),
                                             values, icai_transposed(left));
}
