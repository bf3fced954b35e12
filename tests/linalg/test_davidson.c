/* The truncated eigensolver, on diagonal matrices. */
#include "core/run.h"
#include "linalg/davidson.h"
#include "support.h"

#include <float.h>

enum { ORDER = 1000, WANTED = 4, BLOCK = 8 };

typedef struct noisy_matrix {
    icai_mat diagonal;
    double rounding;
} noisy_matrix;

/* As in float32, each product's error is in proportion to its own length. */
static icai_mat times_noisily(icai_call *call, void *shared, icai_mat rows)
{
    const noisy_matrix *a = shared;
    icai_mat products = icai_scale_rows_cols(call, ICAI_NONE, rows, a->diagonal);
    for (int64_t i = 0; i < rows.rows; i++) {
        icai_mat row = icai_row(products, i);
        icai_add(row, a->rounding * icai_length(row) / sqrt(ORDER),
                 icai_random_matrix(call, 1, ORDER));
    }
    return products;
}

/* Two values of 100,000, and then a slow fall from 1. */
static void solve_within(icai_call *call, void *limit)
{
    noisy_matrix a = {icai_zeros(call, 1, ORDER), FLT_EPSILON};
    for (int64_t i = 0; i < ORDER; i++)
        a.diagonal.values[i] = i < 2 ? 1e5 + (double)i : 1 - (double)(i - 2) / ORDER;
    icai_ritz ritz = icai_leading_eigenvectors(
        call, &(icai_eigenproblem){times_noisily, &a, FLT_EPSILON, WANTED, 1e-6},
        icai_random_matrix(call, BLOCK, ORDER), *(int64_t *)limit);
    *(int64_t *)limit = ritz.converged ? ritz.steps : -ritz.steps;
    for (int64_t i = 2; ritz.converged && i < WANTED; i++) {
        assert_near(ritz.values.values[i], a.diagonal.values[i], 1e-7);
        assert_near(fabs(ICAI_AT(ritz.vectors, i, i)), 1, 1e-7);
    }
}

/* Negative if it gave up. */
static int64_t steps_within(int64_t limit)
{
    assert_ok(icai_run(context(), "test", ICAI_LOCAL, solve_within, &limit));
    return limit;
}

TEST(the_rounding_of_strong_vectors_does_not_stall_weak_ones)
{
    assert_at_least(steps_within(1000), 1);
}

TEST(it_passes_its_limit_only_if_the_end_is_in_sight)
{
    int64_t needed = steps_within(1000);
    assert_near(steps_within(needed * 3 / 4), needed, 0);
    assert_between(steps_within(needed / 10), -(double)needed / 3, 1 - (double)needed / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_rounding_of_strong_vectors_does_not_stall_weak_ones),
        LISTED(it_passes_its_limit_only_if_the_end_is_in_sight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
