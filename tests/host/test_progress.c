#include "ledger.h"
#include "support.h"

typedef struct listener {
    int64_t reports;
    int64_t cancelling_report; /* from 1; or 0 */
    ica_progress last;
    pthread_t thread;
    const char *fault;
} listener;

static const char *fault_of(const listener *ear, const ica_progress *now)
{
    if (!pthread_equal(ear->thread, pthread_self()))
        return "a report came from another thread";
    if (!(now->fraction >= 0 && now->fraction <= 1))
        return "the fraction is outside 0 to 1";
    if (isnan(now->objective) || isnan(now->residual))
        return "a figure is NaN";
    if (!ear->reports || strcmp(now->stage, ear->last.stage) != 0)
        return nullptr;
    if (now->fraction < ear->last.fraction)
        return "the fraction fell";
    if (now->run < ear->last.run ||
        (now->run == ear->last.run && now->iteration < ear->last.iteration))
        return "the count went back";
    return nullptr;
}

static int listen_to(void *user, const ica_progress *progress)
{
    listener *ear = user;
    if (fault_of(ear, progress))
        ear->fault = fault_of(ear, progress);
    ear->last = *progress;
    return ++ear->reports == ear->cancelling_report;
}

static listener *new_listener(ica_ctx *ctx, int64_t cancelling_report)
{
    listener *ear = scratch(sizeof *ear);
    *ear = (listener){0, cancelling_report, {0}, pthread_self(), ""};
    ica_ctx_set_progress(ctx, listen_to, ear);
    return ear;
}

static const ica_data *data_for(const recipe *plan)
{
    planted data = plan->plant(1, 600);
    return data_of(data.x, data.y, NONE);
}

static bool iterates(const ica_model *model)
{
    return array_of(model, 0, "iterations").data || array_of(model, 0, "cluster_iterations").data;
}

TEST(reports_are_orderly_and_change_no_bit)
{
    FOR_RECIPES (plan) {
        set_options("cluster_restarts=2 restarts=2");
        const ica_data *data = data_for(plan);
        ica_ctx_set_progress(context(), nullptr, nullptr);
        const ica_model *unheard = follow(plan, data);
        listener *ear = new_listener(context(), 0);
        assert_same_model(follow(plan, data), unheard);
        assert_string_equal(ear->fault, "");
        if (iterates(unheard))
            assert_string_equal(ear->last.stage, plan->rotation ? ica_model_rotation(unheard)
                                                                : ica_model_projection(unheard));
    }
}

TEST(every_iteration_is_reported)
{
    const ica_data *data = data_of(three_planes(1, 600).x, NONE, NONE);
    set_options("clusters=3 cluster_restarts=1 cluster_max_iter=7 cluster_tol=0");
    listener *ear = new_listener(context(), 0);
    const ica_model *planes = project(ica_fcv, data);
    assert_at_least(ear->reports, 7);
    assert_int_equal(ear->last.iteration, 7);

    set_options("algorithm=symmetric max_iter=5 tol=0");
    ear = new_listener(context(), 0);
    rotate(ica_fastica, data, planes);
    assert_at_least(ear->reports, 3 * 5);
    assert_int_equal(ear->last.cluster, 2);
    assert_int_equal(ear->last.iteration, 5);
}

TEST(the_callback_cancels_at_once_and_harms_nothing)
{
    FOR_RECIPES (plan) {
        set_options("cluster_restarts=2");
        const ica_data *data = data_for(plan);
        listener *whole = new_listener(context(), 0);
        const ica_model *expected = follow(plan, data);
        if (!iterates(expected))
            continue;

        ledger book = {};
        ica_ctx *ctx = counted_context(&book);
        ica_model *model;
        assert_at_least(whole->reports, 2);
        for (int64_t report = 1; report <= whole->reports / 2; report *= 3) {
            listener *ear = new_listener(ctx, report);
            assert_int_equal(run_recipe(ctx, plan, data, &model), ICA_ERR_CANCELLED);
            assert_null(model);
            assert_int_equal(ear->reports, report);
        }
        ica_ctx_set_progress(ctx, nullptr, nullptr);
        assert_int_equal(run_recipe(ctx, plan, data, &model), ICA_OK);
        assert_same_model(model, expected);
        ica_model_free(model);
        ica_ctx_free(ctx);
        assert_int_equal(book.blocks, 0);
    }
}

TEST(a_request_with_no_call_running_ends_the_next_that_reads_rows_and_no_other)
{
    FOR_RECIPES (plan) {
        const ica_data *data = data_for(plan);
        ica_model *model;
        ica_ctx_cancel(context());
        set_options("cluster_restarts=1 cluster_max_iter=5 max_iter=1");
        assert_refused(run_recipe(context(), plan, data, &model), ICA_ERR_CANCELLED, "cancel");
        follow(plan, data);
    }
}

TEST(a_request_ends_a_transform_too)
{
    matrix x = mixture(1, 500, "LU").x;
    const ica_model *model = fast_ica(x);
    for (int64_t rows = 1; rows <= 500; rows += 499) {
        matrix part = rows_of(x, 0, rows), sources = zeros(rows, 2);
        ica_ctx_cancel(context());
        assert_refused(ica_transform(context(), model, 0, &part, nullptr, &sources),
                       ICA_ERR_CANCELLED, "cancel");
        assert_ok(ica_transform(context(), model, 0, &part, nullptr, &sources));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(reports_are_orderly_and_change_no_bit),
        LISTED(every_iteration_is_reported),
        LISTED(the_callback_cancels_at_once_and_harms_nothing),
        LISTED(a_request_with_no_call_running_ends_the_next_that_reads_rows_and_no_other),
        LISTED(a_request_ends_a_transform_too),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
