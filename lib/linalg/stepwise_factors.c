/* The blocked algorithms of dpotrf, dtrtri and dgetrf. */
#include "linalg/stepwise_factors.h"

#include "linalg/lapack.h"

/* Up to this order, the unblocked routines take milliseconds, and wake none of the BLAS's threads.
 */
constexpr int64_t LARGEST_AT_ONCE = 384;

/* A triangle of the largest order is solved for so many rows in two steps' work. */
constexpr int64_t BLOCK = 64;

static int64_t block_for(icai_mat a)
{
    return a.rows <= LARGEST_AT_ONCE ? a.rows : BLOCK;
}

int icai_invert_cholesky(icai_call *call, icai_mat positive)
{
    int64_t n = positive.rows, block = block_for(positive);
    for (int64_t i = 0; i < n; i += block) {
        int64_t count = icai_min(block, n - i);
        icai_mat left = icai_block(positive, i, 0, count, i);
        icai_mat corner = icai_block(positive, i, i, count, count);
        icai_trsm(call, ICAI_LOWER_TRANSPOSED, positive, left);
        icai_gemm(call, -1, left, icai_transposed(left), corner);
        int info = icai_potf2(call, corner);
        if (info != 0)
            return (int)i + info;
    }
    /* From the bottom, since a block of the inverse takes the factor's rows above it. */
    for (int64_t i = (n - 1) / block * block; i >= 0; i -= block) {
        icai_mark mark = icai_here(call);
        int64_t count = icai_min(block, n - i);
        icai_mat left = icai_block(positive, i, 0, count, i), before = icai_copy(call, left);
        icai_mat corner = icai_block(positive, i, i, count, count);
        icai_trti2(call, corner);
        for (int64_t k = 0; k < count; k++)
            icai_fill(icai_block(corner, k, k + 1, 1, count - k - 1), 0);
        icai_fill(left, 0);
        icai_gemm(call, -1, corner, before, left);
        icai_trsm(call, ICAI_LOWER, positive, left);
        icai_rewind(call, mark);
    }
    return 0;
}

static void swap_columns(icai_mat a, const int *pivots, int64_t count)
{
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t j = 0; j < count; j++) {
            double value = ICAI_AT(a, i, j);
            ICAI_AT(a, i, j) = ICAI_AT(a, i, pivots[j] - 1);
            ICAI_AT(a, i, pivots[j] - 1) = value;
        }
}

void icai_eliminate(icai_call *call, icai_mat a)
{
    int64_t block = block_for(a);
    int *pivots = ICAI_NEW(call, int, block);
    while (a.rows > 0) {
        int64_t count = icai_min(block, a.rows), left = a.rows - count;
        icai_mat top = icai_row_range(a, 0, count), below = icai_row_range(a, count, left);
        icai_getf2(call, top, pivots);
        swap_columns(below, pivots, count);
        icai_trsm(call, ICAI_UNIT_UPPER, top, icai_col_range(below, 0, count));
        a = icai_col_range(below, count, left);
        icai_gemm(call, -1, icai_col_range(below, 0, count), icai_col_range(top, count, left), a);
    }
}
