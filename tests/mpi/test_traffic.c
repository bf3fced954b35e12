/* Measures, in the sum callback, what a fit sends. docs/large-data.md quotes the table. */
#include <stdio.h>

#include "shard.h"

typedef struct traffic {
    double sums, bytes;
    double longest_sum; /* since the run began */
} traffic;

typedef struct meter {
    traffic total;
    traffic at_start; /* of the iterations on all the rows, which are the last run */
    traffic at_end;
    ica_progress first, last;
} meter;

static int count_and_sum(void *user, double *values, int64_t count)
{
    meter *seen = user;
    seen->total.sums++;
    seen->total.longest_sum = fmax(seen->total.longest_sum, (double)count);
    seen->total.bytes += (double)count * sizeof *values;
    return MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static int mark_iteration(void *user, const ica_progress *progress)
{
    meter *seen = user;
    if (progress->run != seen->last.run) {
        seen->first = *progress;
        seen->total.longest_sum = 0;
        seen->at_start = seen->total;
    }
    if (progress->iteration != seen->last.iteration)
        seen->at_end = seen->total;
    seen->last = *progress;
    return 0;
}

/* Heavy-tailed sources, mixed alike on every process. */
static const ica_data *own_rows(int64_t rows, int64_t variables)
{
    generator own = {1 + rank}, shared = {};
    matrix sources = mapped(random_normals(&own, rows, variables), sinh);
    matrix x = product(sources, random_mixing(&shared, variables, variables));
    return data_of(x, columns_of(sources, 0, 2), NONE);
}

TEST(no_sum_of_an_iteration_exceeds_a_few_square_matrices_for_each_cluster)
{
    const struct {
        recipe plan;
        int variables, clusters;
    } cases[] = {
        {{"fastica", nullptr, nullptr, ica_fastica, ""}, 16, 1},
        {{"fastica", nullptr, nullptr, ica_fastica, ""}, 64, 1},
        {{"infomax", nullptr, nullptr, ica_infomax, ""}, 64, 1},
        {{"nonlinear_pca", nullptr, nullptr, ica_nonlinear_pca, ""}, 64, 1},
        {{"fcv", nullptr, ica_fcv, nullptr, "clusters=8 components=4"}, 16, 8},
        {{"fcv", nullptr, ica_fcv, nullptr, "clusters=8 components=0"}, 16, 8},
        {{"local_rpca", nullptr, ica_local_rpca, nullptr, "clusters=8"}, 16, 8},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        const recipe *plan = &cases[i].plan;
        int variables = cases[i].variables;
        meter seen = {};
        begin_recipe(plan);
        set_options("threads=1 max_iter=20 cluster_max_iter=20 cluster_restarts=1");
        assert_ok(ica_ctx_set_ranks(context(), rank, ranks, count_and_sum, &seen));
        ica_ctx_set_progress(context(), mark_iteration, &seen);
        follow(plan, own_rows(10000, variables));

        double iterations = (double)(seen.last.iteration - seen.first.iteration);
        traffic each = {.sums = (seen.at_end.sums - seen.at_start.sums) / iterations,
                        .bytes = (seen.at_end.bytes - seen.at_start.bytes) / iterations};
        if (rank == 0)
            printf("%-14s %-24s %2d variables: %4.1f sums and %6.0f bytes an iteration; "
                   "%7.0f bytes before the first\n",
                   plan->name, plan->options, variables, each.sums, each.bytes,
                   seen.at_start.bytes);
        assert_between(seen.at_end.longest_sum, 1, 3 * cases[i].clusters * variables * variables);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(no_sum_of_an_iteration_exceeds_a_few_square_matrices_for_each_cluster),
    };
    return RUN_ON_RANKS(tests);
}
