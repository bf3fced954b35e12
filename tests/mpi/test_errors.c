/* Trouble on one of three processes must end the call on all of them. Each test then fits again,
 * which would hang or go wrong if some process were a sum ahead. */
#include "ledger.h"
#include "shard.h"
#include "stream/reader.h"

static const double even[] = {1, 1, 1};

static planted begin_together(const recipe *plan)
{
    assert_ok(ica_ctx_set_mpi(context(), MPI_COMM_WORLD));
    set_options("threads=1 cluster_restarts=2 cluster_max_iter=3 max_iter=3 oja_max_iter=3");
    return shard_of(plan->plant(1, 600), even);
}

static void assert_all_refuse(const recipe *plan, planted mine, ica_status status,
                              const char *words)
{
    ica_model *model;
    const ica_data *data = data_of(mine.x, mine.y, NONE);
    assert_refused(run_recipe(context(), plan, data, &model), status, words);
    assert_null(model);
}

static void assert_all_fit(const recipe *plan, planted mine)
{
    assert_same_on_all_ranks(fingerprint(context(), follow(plan, data_of(mine.x, mine.y, NONE))));
}

TEST(a_nan_on_one_is_named_on_all_by_its_rank_and_cell)
{
    FOR_RECIPES (plan) {
        planted mine = begin_together(plan);
        planted spoilt = {.x = copy_of(mine.x), .y = mine.y};
        if (rank == 1)
            *at(spoilt.x, 17, 2) = NAN;
        assert_all_refuse(plan, spoilt, ICA_ERR_DATA, "rank 1: x[17, 2]");
        assert_all_fit(plan, mine);
    }
}

TEST(each_allocation_may_fail_on_one)
{
    int unlucky = 0;
    FOR_RECIPES (plan) {
        planted mine = begin_together(plan);
        const ica_data *data = data_of(mine.x, mine.y, NONE);
        unlucky = (unlucky + 1) % ranks;
        for (int refused = 1, reached = 1; reached; refused++) {
            ledger book = {};
            ica_ctx *ctx = counted_context(&book);
            ica_model *model;
            assert_int_equal(ica_ctx_set_mpi(ctx, MPI_COMM_WORLD), ICA_OK);
            book.refused_request = rank == unlucky ? book.requests + refused : 0;
            ica_status status = run_recipe(ctx, plan, data, &model);
            reached = book.requests >= book.refused_request;
            MPI_Bcast(&reached, 1, MPI_INT, unlucky, MPI_COMM_WORLD);
            ica_model_free(model);
            ica_ctx_free(ctx);
            assert_int_equal(status, reached ? ICA_ERR_MEMORY : ICA_OK);
            assert_int_equal(book.blocks, 0);
        }
    }
}

/* The processes need not read equally often: a pilot of the first rows is read by their owner. */
static void fail_in_each_pass(const recipe *plan, int unlucky, const char *words)
{
    planted mine = begin_together(plan);
    reader *source = new_reader(mine.x, mine.y, NONE);
    source->rows = 1500;
    source->most = 100;
    set_int("memory_limit", 0);
    follow_reader(plan, source);
    int passes = (int)source->passes;
    MPI_Bcast(&passes, 1, MPI_INT, unlucky, MPI_COMM_WORLD);
    assert_true(passes > 0);
    source->mishap = rank == unlucky ? FAILS : NO_MISHAP;
    for (source->unlucky_pass = passes; source->unlucky_pass; source->unlucky_pass--) {
        ica_model *model;
        assert_refused(fit_reader(context(), plan, source, &model), ICA_ERR_CALLBACK, words);
    }
}

TEST(a_reader_may_fail_on_one_in_any_pass)
{
    FOR_RECIPES (plan) {
        fail_in_each_pass(plan, 0, "rank 0: the reader");
        fail_in_each_pass(plan, 2, "rank 2: the reader");
    }
}

TEST(a_request_to_cancel_on_one_cancels_all)
{
    FOR_RECIPES (plan) {
        planted mine = begin_together(plan);
        if (rank == 2)
            ica_ctx_cancel(context());
        assert_all_refuse(plan, mine, ICA_ERR_CANCELLED, "cancel");
        assert_all_fit(plan, mine);
    }
}

static int count_down(void *user, const ica_progress *)
{
    return --*(int *)user == 0;
}

TEST(so_does_any_report_to_the_callback_on_one)
{
    FOR_RECIPES (plan) {
        planted mine = begin_together(plan);
        const ica_data *data = data_of(mine.x, mine.y, NONE);
        for (int report = 1, reached = 1; reached; report++) {
            int left = report;
            ica_model *model;
            ica_ctx_set_progress(context(), rank == 1 ? count_down : nullptr, &left);
            ica_status status = run_recipe(context(), plan, data, &model);
            ica_ctx_set_progress(context(), nullptr, nullptr);
            owned(model);
            reached = left <= 0;
            MPI_Bcast(&reached, 1, MPI_INT, 1, MPI_COMM_WORLD);
            assert_int_equal(status, reached ? ICA_ERR_CANCELLED : ICA_OK);
        }
    }
}

TEST(a_missing_argument_on_one_is_an_error_on_all)
{
    planted mine = begin_together(&recipes[0]);
    const ica_data *data = data_of(mine.x, NONE, NONE);
    ica_model *model;
    assert_refused(ica_whiten(context(), rank == 1 ? NULL : data, &model), ICA_ERR_ARGUMENT, "");
    assert_all_fit(&recipes[0], mine);
}

TEST(so_are_other_columns_or_other_options_on_one)
{
    const recipe plan = {"fcv", three_planes, ica_fcv, nullptr, ""};
    planted mine = begin_together(&plan);
    planted narrow = {.x = columns_of(mine.x, 0, rank == 2 ? 4 : 5)};
    assert_all_refuse(&plan, narrow, ICA_ERR_ARGUMENT, "process");

    set_int("clusters", rank == 1 ? 3 : 2);
    assert_all_refuse(&plan, mine, ICA_ERR_ARGUMENT, "process");
    set_int("clusters", 2);
    assert_all_fit(&plan, mine);
}

TEST(no_rows_anywhere_is_bad_data)
{
    FOR_RECIPES (plan) {
        planted mine = begin_together(plan);
        planted none = {.x = rows_of(mine.x, 0, 0), .y = rows_of(mine.y, 0, 0)};
        assert_all_refuse(plan, none, ICA_ERR_DATA, "rows");
    }
}

TEST(the_online_rules_refuse_several_processes)
{
    const recipe plan = {"online", three_planes, nullptr, ica_nonlinear_pca, ""};
    planted mine = begin_together(&plan);
    set_options("online=on");
    assert_all_refuse(&plan, mine, ICA_ERR_OPTION, "online");
}

static int sum_until_the_network_fails(void *user, double *values, int64_t count)
{
    if (--*(int *)user <= 0)
        return 1;
    return MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

TEST(after_a_sum_fails_no_other_is_tried)
{
    const recipe plan = {"fuzzy fast ica", three_planes, ica_fcv, ica_fastica, ""};
    planted mine = begin_together(&plan);
    for (int sums = 1; sums < 30; sums++) {
        int left = sums;
        assert_ok(ica_ctx_set_ranks(context(), rank, ranks, sum_until_the_network_fails, &left));
        assert_all_refuse(&plan, mine, ICA_ERR_CALLBACK, "sum");
        assert_int_equal(left, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_nan_on_one_is_named_on_all_by_its_rank_and_cell),
        LISTED(each_allocation_may_fail_on_one),
        LISTED(a_reader_may_fail_on_one_in_any_pass),
        LISTED(a_request_to_cancel_on_one_cancels_all),
        LISTED(so_does_any_report_to_the_callback_on_one),
        LISTED(a_missing_argument_on_one_is_an_error_on_all),
        LISTED(so_are_other_columns_or_other_options_on_one),
        LISTED(no_rows_anywhere_is_bad_data),
        LISTED(the_online_rules_refuse_several_processes),
        LISTED(after_a_sum_fails_no_other_is_tried),
    };
    return RUN_ON_RANKS(tests);
}
