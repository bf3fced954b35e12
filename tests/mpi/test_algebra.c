/* Each factor on its own. A fit may use one only for a product, which is agreed again, so whole
 * models can agree by luck where a factor does not. */
#include "core/run.h"
#include "linalg/dense.h"
#include "shard.h"

enum { FACTORS = 6 };

/* The library runs this again once the ranks find that they differ. */
static void factorise(icai_call *call, void *results)
{
    generator random = {1};
    matrix values = random_normals(&random, 5, 8);
    icai_mat a = icai_mat_over(at(values, 0, 0), 5, 8), gram = icai_product_t(call, a, a);
    icai_svd svd = icai_svd_of(call, a);
    icai_eigen eigen = icai_eigen_of(call, gram);
    icai_mat cholesky = icai_inverse_cholesky(call, gram);
    const icai_mat factors[FACTORS] = {svd.left,     svd.values,    svd.right,
                                       eigen.values, eigen.vectors, cholesky};
    for (int k = 0; k < FACTORS; k++)
        ((matrix *)results)[k] = copy_of(icai_view_of(factors[k]));
}

TEST(every_factor_has_the_same_bits_on_ranks_with_different_libraries)
{
    matrix factors[FACTORS];
    assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_WORLD));
    has_other_blas = rank == 1;
    assert_ok(icai_run(context(), "test", ICAI_COLLECTIVE, factorise, factors));
    for (int k = 0; k < FACTORS; k++)
        FOR_CELLS (factors[k], i, j) {
            uint64_t bits;
            memcpy(&bits, at(factors[k], i, j), sizeof bits);
            assert_same_on_all_ranks(bits);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_factor_has_the_same_bits_on_ranks_with_different_libraries),
    };
    return RUN_ON_RANKS(tests);
}
