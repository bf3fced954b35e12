/* Measures, in the sum callback, what an iteration sends. docs/large-data.md quotes the table. */
#include <stdio.h>

#include "shard.h"

typedef struct traffic {
    double sums, bytes;
} traffic;

static int count_and_sum(void *user, double *values, int64_t count)
{
    traffic *sent = user;
    sent->sums++;
    sent->bytes += (double)count * sizeof *values;
    return MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* A given start leaves out the sample, so every iteration is one on all the rows. */
static traffic traffic_of(const recipe *plan, matrix x, int64_t iterations)
{
    generator random = {10 + rank};
    traffic sent = {0, 0};
    int64_t clusters = 0;
    if (plan->rotation)
        set_matrix("initial_rotation", identity(x.cols));
    else if (ica_get_int(context(), "clusters", &clusters) == ICA_OK)
        set_matrix("initial_memberships", mapped(random_normals(&random, x.rows, clusters), exp));
    set_options("tol=0 cluster_tol=0 threads=1");
    set_int("max_iter", iterations);
    set_int("cluster_max_iter", iterations);
    assert_ok(ica_ctx_set_ranks(context(), rank, ranks, count_and_sum, &sent));
    follow(plan, data_of(x, columns_of(x, 0, 2), NONE));
    return sent;
}

static traffic per_iteration(const recipe *plan, int64_t rows, int64_t variables)
{
    generator random = {1 + rank};
    matrix x = mapped(random_normals(&random, rows, variables), sinh);
    traffic few = traffic_of(plan, x, 2), many = traffic_of(plan, x, 6);
    return (traffic){(many.sums - few.sums) / 4, (many.bytes - few.bytes) / 4};
}

TEST(an_iteration_sends_a_few_small_matrices_whatever_the_rows)
{
    const struct {
        recipe plan;
        int variables, matrices;
    } cases[] = {
        {{"fastica", NULL, NULL, ica_fastica, ""}, 16, 1},
        {{"fastica", NULL, NULL, ica_fastica, ""}, 64, 1},
        {{"infomax", NULL, NULL, ica_infomax, ""}, 64, 1},
        {{"nonlinear_pca", NULL, NULL, ica_nonlinear_pca, ""}, 64, 1},
        {{"fcv", NULL, ica_fcv, NULL, "clusters=8 components=4"}, 16, 8},
        {{"fcv", NULL, ica_fcv, NULL, "clusters=8 components=0"}, 16, 8},
        {{"local_rpca", NULL, ica_local_rpca, NULL, "clusters=8"}, 16, 8},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        int variables = cases[i].variables;
        begin_recipe(&cases[i].plan);
        double most = 8.0 * cases[i].matrices * variables * variables * sizeof(double);
        assert_between(per_iteration(&cases[i].plan, 400, variables).bytes, 1, most);
        traffic sent = per_iteration(&cases[i].plan, 4000, variables);
        assert_between(sent.bytes, 1, most);
        if (rank == 0)
            printf("%-14s %-24s %3d variables: %4.1f sums, %7.0f bytes\n", cases[i].plan.name,
                   cases[i].plan.options, variables, sent.sums, sent.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(an_iteration_sends_a_few_small_matrices_whatever_the_rows),
    };
    return RUN_ON_RANKS(tests);
}
