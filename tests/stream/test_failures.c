#include "ledger.h"
#include "reader.h"

static const recipe whitening = {"pca", nullptr, ica_whiten, nullptr, ""};

static void assert_mishap(const recipe *plan, reader *source, mishap what, int64_t pass)
{
    ica_model *model;
    source->mishap = what;
    source->unlucky_pass = pass;
    assert_refused(fit_reader(context(), plan, source, &model), ICA_ERR_CALLBACK, "reader");
    assert_null(model);
    source->mishap = NO_MISHAP;
}

static reader *quick_reader(const recipe *plan)
{
    planted data = plan->plant(1, 1500);
    set_options("memory_limit=0 cluster_restarts=1 cluster_max_iter=2 max_iter=2 oja_max_iter=2");
    reader *source = new_reader(data.x, data.y, NONE);
    source->most = 100;
    return source;
}

TEST(a_reader_may_fail_on_any_pass)
{
    FOR_RECIPES (plan) {
        reader *source = quick_reader(plan);
        const ica_model *expected = follow_reader(plan, source);
        for (int64_t pass = source->passes; pass >= 1; pass--)
            assert_mishap(plan, source, FAILS, pass);
        assert_same_model(follow_reader(plan, source), expected);
    }
}

TEST(a_later_pass_with_a_row_more_or_fewer_is_an_error)
{
    int tried = 0;
    FOR_RECIPES (plan) {
        reader *source = quick_reader(plan);
        follow_reader(plan, source);
        for (int64_t pass = source->passes; pass >= 2; pass--, tried++) {
            assert_mishap(plan, source, ENDS_EARLY, pass);
            assert_mishap(plan, source, ENDS_LATE, pass);
        }
    }
    assert_at_least(tried, 20);
}

TEST(an_impossible_count_is_an_error)
{
    reader *source = new_reader(mixture(1, 1500, "LU").x, NONE, NONE);
    assert_mishap(&whitening, source, CLAIMS_TOO_MANY, 1);
    assert_mishap(&whitening, source, CLAIMS_NEGATIVE, 1);
}

TEST(a_reader_with_no_rows_is_bad_data)
{
    FOR_RECIPES (plan) {
        ica_model *model;
        reader *source = quick_reader(plan);
        source->rows = 0;
        assert_refused(fit_reader(context(), plan, source, &model), ICA_ERR_DATA, "rows");
    }
}

TEST(a_bad_value_is_named_by_its_row_in_the_whole)
{
    ica_model *model;
    matrix x = mixture(1, 300000, "LU").x;
    reader *source = new_reader(x, NONE, NONE);
    source->most = 999;
    *at(x, 287654, 1) = NAN;
    assert_refused(fit_reader(context(), &whitening, source, &model), ICA_ERR_DATA, "x[287654, 1]");
}

TEST(the_online_rules_refuse_a_reader)
{
    const recipe online = {"online", nullptr, nullptr, ica_nonlinear_pca, ""};
    ica_model *model;
    set_options("online=on");
    reader *source = new_reader(mixture(1, 500, "LL").x, NONE, NONE);
    assert_refused(fit_reader(context(), &online, source, &model), ICA_ERR_OPTION, "online");
}

TEST(a_streamed_fit_survives_each_allocation_failing)
{
    FOR_RECIPES (plan) {
        reader *source = quick_reader(plan);
        set_text("memory_limit", "auto");
        for (int64_t refused = 1, reached = 1; reached; refused++) {
            ledger book = {};
            ica_ctx *ctx = counted_context(&book);
            ica_model *model;
            book.refused_request = book.requests + refused;
            ica_status status = fit_reader(ctx, plan, source, &model);
            reached = book.requests >= book.refused_request;
            ica_model_free(model);
            ica_ctx_free(ctx);
            assert_int_equal(status, reached ? ICA_ERR_MEMORY : ICA_OK);
            assert_int_equal(book.blocks, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_reader_may_fail_on_any_pass),
        LISTED(a_later_pass_with_a_row_more_or_fewer_is_an_error),
        LISTED(an_impossible_count_is_an_error),
        LISTED(a_reader_with_no_rows_is_bad_data),
        LISTED(a_bad_value_is_named_by_its_row_in_the_whole),
        LISTED(the_online_rules_refuse_a_reader),
        LISTED(a_streamed_fit_survives_each_allocation_failing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
