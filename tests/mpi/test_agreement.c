/* Runs on 1, 2 and 3 processes. */
#include "ledger.h"
#include "shard.h"
#include "stream/reader.h"

/* Ten times the rotations' default tolerance. */
static const double tolerance = 1e-4;

static const double uneven[] = {13, 1, 29};

static const ica_model *follow_together(const recipe *plan, planted mine, matrix weights)
{
    assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_WORLD));
    const ica_model *model = follow(plan, data_of(mine.x, mine.y, weights));
    assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_SELF));
    assert_same_on_all_ranks(fingerprint(context(), model));
    return model;
}

static void assert_together_as_alone(const recipe *plan, planted whole, const double *shares)
{
    set_options("cluster_restarts=3 threads=1");
    const ica_model *alone = follow(plan, data_of(whole.x, whole.y, NONE));
    const ica_model *together = follow_together(plan, shard_of(whole, shares), NONE);
    assert_model_near(together, alone, tolerance);
    assert_flags(together, ica_model_flags(alone));
    assert_near(value_of(together, 0, "rows") + value_of(alone, 0, "outliers"), whole.x.rows, 0);
}

TEST(uneven_shards_give_the_model_of_one_process)
{
    FOR_RECIPES (plan)
        assert_together_as_alone(plan, plan->plant(1, 1201), uneven);
}

TEST(so_do_they_when_the_starts_run_on_a_sample)
{
    FOR_RECIPES (plan)
        if (plan->rotation)
            assert_together_as_alone(plan, plan->plant(2, 20011), uneven);
}

TEST(so_do_they_when_the_search_anneals)
{
    assert_together_as_alone(&annealed_recipe, annealed_recipe.plant(2, 9001), uneven);
}

TEST(faults_are_left_out_and_named_across_the_shards)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 1201);
        assign(rows_of(data.x, 350, 60), filled(60, data.x.cols, -9999));
        assert_together_as_alone(plan, data, uneven);
        matrix stretch =
            array_of(follow_together(plan, shard_of(data, uneven), NONE), 0, "outlier_rows");
        assert_matrix_near(stretch, side_by_side(filled(1, 1, 350), filled(1, 1, 60)), 0);
    }
}

TEST(doubts_and_near_faults_are_settled_across_the_shards)
{
    for (int seed = 0; seed < 3; seed++)
        assert_together_as_alone(&doubtful_recipe, doubtful_recipe.plant(seed, 6000), uneven);
}

TEST(the_first_or_the_last_shard_may_be_empty)
{
    for (int empty = 0; ranks > 1 && empty < ranks; empty += ranks - 1) {
        double shares[] = {2, 3, 4};
        shares[empty] = 0;
        FOR_RECIPES (plan)
            assert_together_as_alone(plan, plan->plant(3, 700), shares);
    }
}

/* Sorts the rows by their cluster, and counts each cluster's. */
static planted sorted_by_cluster(planted data, double *counts)
{
    planted sorted = {.x = copy_of(data.x), .y = data.y.data ? copy_of(data.y) : NONE};
    int64_t next = 0;
    FOR_CELLS (transposed(data.labels), cluster, row) {
        if (!*at(data.labels, row, cluster))
            continue;
        assign(rows_of(sorted.x, next, 1), rows_of(data.x, row, 1));
        assign(rows_of(sorted.y, next++, 1), rows_of(data.y, row, 1));
        counts[cluster < ranks ? cluster : ranks - 1]++;
    }
    return sorted;
}

TEST(each_process_may_see_one_cluster_only)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(4, 1201);
        double counts[3] = {};
        if (data.labels.data)
            assert_together_as_alone(plan, sorted_by_cluster(data, counts), counts);
    }
}

TEST(weights_dropped_rows_and_starts_are_sharded_like_the_rows)
{
    const recipe plan = {"started", nullptr, ica_fcv, ica_fastica, ""};
    generator random = {5};
    planted whole = three_planes(5, 1201);
    matrix weights = random_counts(&random, 1201, 0, 3);
    for (int64_t row = 0; row < 1201; row += 30)
        *at(whole.x, row, 2) = NAN;
    set_options("clusters=3 missing=drop");
    set_matrix("initial_memberships", whole.labels);
    const ica_model *alone = follow(&plan, data_of(whole.x, NONE, weights));

    planted mine = shard_of(whole, uneven);
    set_matrix("initial_memberships", mine.labels);
    const ica_model *together =
        follow_together(&plan, mine, shard_of((planted){.x = weights}, uneven).x);
    assert_model_near(together, alone, tolerance);
    assert_near(value_of(together, 0, "dropped_rows"), value_of(alone, 0, "dropped_rows"), 0);
}

TEST(processes_may_differ_in_memory_and_kernels)
{
    FOR_RECIPES (plan) {
        planted whole = plan->plant(6, 1201);
        set_options("cluster_restarts=3");
        const ica_model *alone = follow(plan, data_of(whole.x, whole.y, NONE));
        if (rank == 1)
            set_options("memory_limit=0 instruction_set=baseline");
        assert_model_near(follow_together(plan, shard_of(whole, uneven), NONE), alone, tolerance);
    }
}

static int threads_started;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    extern typeof(__wrap_pthread_create) __real_pthread_create;
    threads_started++;
    return __real_pthread_create(thread, attributes, start, argument);
}

TEST(or_in_their_threads)
{
    const recipe plan = {"large", nullptr, ica_fcv, ica_fastica, ""};
    planted mine = shard_of(three_planes(6, 100'000), uneven);
    set_options("clusters=3 cluster_restarts=1 cluster_max_iter=8 max_iter=4 threads=1");
    const ica_model *unthreaded = follow_together(&plan, mine, NONE);
    threads_started = 0;
    set_int("threads", rank == 0 ? 2 : 1);
    assert_same_model(follow_together(&plan, mine, NONE), unthreaded);
    assert_int_equal(threads_started > 0, rank == 0);
}

static void assert_another_blas_changes_nothing(const recipe *plan, planted whole)
{
    const ica_model *alone = follow(plan, data_of(whole.x, whole.y, NONE));
    has_other_blas = rank == 1;
    const ica_model *together = follow_together(plan, shard_of(whole, uneven), NONE);
    has_other_blas = false;
    assert_model_near(together, alone, tolerance);
}

TEST(or_in_their_blas)
{
    FOR_RECIPES (plan) {
        set_options("cluster_restarts=3");
        assert_another_blas_changes_nothing(plan, plan->plant(6, 1201));
    }
}

/* Matrices of order 64 or less go to another routine. */
TEST(also_on_a_wide_table)
{
    const recipe plan = {"wide", nullptr, ica_fcv, nullptr, ""};
    generator random = {6};
    set_options("clusters=1 components=2");
    assert_another_blas_changes_nothing(&plan, (planted){.x = random_normals(&random, 200, 65)});
}

TEST(and_with_few_components_of_many_columns)
{
    const recipe plan = {"truncated", nullptr, ica_whiten, nullptr, ""};
    generator random = {6};
    planted whole = {
        .x = plus(product(random_normals(&random, 500, 2), random_normals(&random, 2, 520)),
                  random_normals(&random, 500, 520))};
    set_options(rank == 1 ? "components=2 memory_limit=0" : "components=2");
    assert_another_blas_changes_nothing(&plan, whole);
    assert_together_as_alone(&plan, whole, (double[]){1, 0, 2});
    assert_null(array_of(follow_together(&plan, shard_of(whole, uneven), NONE), 0, "rank").data);
}

TEST(or_in_whether_they_stream_their_rows)
{
    FOR_RECIPES (plan) {
        planted whole = plan->plant(8, plan->rotation ? 20011 : 1201),
                mine = shard_of(whole, uneven);
        set_options("cluster_restarts=3 threads=1");
        const ica_model *alone = follow(plan, data_of(whole.x, whole.y, NONE));
        assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_WORLD));
        const ica_model *together = rank == 1
                                        ? follow(plan, data_of(mine.x, mine.y, NONE))
                                        : follow_reader(plan, new_reader(mine.x, mine.y, NONE));
        assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_SELF));
        assert_same_on_all_ranks(fingerprint(context(), together));
        assert_model_near(together, alone, tolerance);
    }
}

TEST(correlations_cover_the_rows_of_all_and_transforms_stay_local)
{
    planted whole = two_distant_regimes(7, 1201);
    for (int64_t row = 0; row < 1201; row++)
        *at(whole.x, row, 3) = row < 100;
    planted mine = shard_of(whole, uneven);
    const ica_data *data = data_of(whole.x, whole.y, NONE);
    const ica_model *model = project(ica_local_rpca, data);
    matrix alone = zeros(6, 3), together = zeros(6, 3);
    int64_t components = ica_model_components(model, 0);
    matrix table = columns_of(alone, 0, components), constant = columns_of(alone, 2, 1);
    assert_ok(ica_correlations(context(), model, 0, data, &table, &constant));

    assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_WORLD));
    if (rank == 0)
        predictions_of(model, mine.x);
    table = columns_of(together, 0, components);
    constant = columns_of(together, 2, 1);
    data = data_of(mine.x, mine.y, NONE);
    assert_ok(ica_correlations(context(), model, 0, data, &table, &constant));
    assert_matrix_near(together, alone, 1e-10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(uneven_shards_give_the_model_of_one_process),
        LISTED(so_do_they_when_the_starts_run_on_a_sample),
        LISTED(so_do_they_when_the_search_anneals),
        LISTED(faults_are_left_out_and_named_across_the_shards),
        LISTED(doubts_and_near_faults_are_settled_across_the_shards),
        LISTED(the_first_or_the_last_shard_may_be_empty),
        LISTED(each_process_may_see_one_cluster_only),
        LISTED(weights_dropped_rows_and_starts_are_sharded_like_the_rows),
        LISTED(processes_may_differ_in_memory_and_kernels),
        LISTED(or_in_their_threads),
        LISTED(or_in_their_blas),
        LISTED(also_on_a_wide_table),
        LISTED(and_with_few_components_of_many_columns),
        LISTED(or_in_whether_they_stream_their_rows),
        LISTED(correlations_cover_the_rows_of_all_and_transforms_stay_local),
    };
    return RUN_ON_RANKS(tests);
}
