#include <stdio.h>

#include "ledger.h"
#include "support.h"

/* Some work that leaves nothing but `*model`. */
typedef ica_status (*job_fn)(ica_ctx *ctx, const void *input, ica_model **model);

typedef struct fit_input {
    const recipe *plan;
    planted data;
} fit_input;

static ica_status fit(ica_ctx *ctx, const void *input, ica_model **model)
{
    const fit_input *job = input;
    ica_data *data;
    ica_status status = ica_data_new(ctx, &job->data.x, or_null(&job->data.y), nullptr, &data);
    if (status == ICA_OK)
        status = run_recipe(ctx, job->plan, data, model);
    ica_data_free(data);
    return status;
}

/* Refuses the job's first request for memory, then its second, and so on. Each time the same
 * context must then do the job as if nothing had happened, and give all its memory back. */
static void fail_each_allocation(job_fn job, const void *input)
{
    ica_model *model = nullptr;
    assert_ok(job(context(), input, &model));
    uint64_t expected = fingerprint(context(), owned(model));

    for (int64_t refused = 1, reached = 1; reached; refused++) {
        ledger book = {};
        ica_ctx *ctx = counted_context(&book);
        book.refused_request = book.requests + refused;
        model = nullptr;
        ica_status status = job(ctx, input, &model);
        reached = book.requests >= book.refused_request;
        book.refused_request = 0;
        assert_true(reached || refused > 1);
        if (reached) {
            assert_int_equal(status, ICA_ERR_MEMORY);
            assert_string_not_equal(ica_ctx_message(ctx), "");
            assert_null(model);
            status = job(ctx, input, &model);
        }
        assert_int_equal(status, ICA_OK);
        ica_ctx_free(ctx);
        assert_int_equal(fingerprint(context(), model), expected);
        ica_model_free(model);
        assert_int_equal(book.blocks, 0);
        assert_int_equal(book.calls_from_other_threads, 0);
    }
}

TEST(a_context_that_cannot_be_allocated_is_null)
{
    ledger book = {.refused_request = 1};
    assert_null(counted_context(&book));
    assert_int_equal(book.blocks, 0);
}

TEST(every_stage_survives_each_allocation_failing)
{
    FOR_RECIPES (plan) {
        set_options("cluster_restarts=2 cluster_max_iter=5 restarts=2 max_iter=5 oja_max_iter=5");
        fail_each_allocation(fit, &(fit_input){plan, plan->plant(1, 300)});
    }
}

TEST(the_other_solvers_survive_each_allocation_failing)
{
    const recipe plans[] = {
        {"online", nullptr, nullptr, ica_nonlinear_pca, "online=on whitening=oja"},
        {"no copy", nullptr, nullptr, ica_fastica, "memory_limit=0"},
        {nullptr, nullptr, nullptr, nullptr, nullptr},
    };
    for (const recipe *plan = plans; begin_recipe(plan); plan++)
        fail_each_allocation(fit, &(fit_input){plan, mixture(1, 300, "LLL")});
}

/* Large enough for threads, a sample and blocks of scratch beyond the first. */
TEST(large_fits_survive_each_allocation_failing)
{
    const recipe plan = {"large", nullptr, ica_fcv, ica_fastica, ""};
    set_options("threads=3 cluster_restarts=1 cluster_max_iter=2 max_iter=2 components=6");
    fail_each_allocation(fit, &(fit_input){&plan, mixture(1, 30000, "LULULULU")});
}

static ica_status fit_from_a_start(ica_ctx *ctx, const void *input, ica_model **model)
{
    const fit_input *job = input;
    ica_status status = ica_set_matrix(ctx, "initial_memberships", &job->data.labels);
    return status == ICA_OK ? fit(ctx, input, model) : status;
}

TEST(a_start_survives_each_allocation_failing)
{
    const recipe plan = {"started", nullptr, ica_local_rpca, nullptr, ""};
    fail_each_allocation(fit_from_a_start, &(fit_input){&plan, two_distant_regimes(1, 300)});
}

typedef struct use_input {
    const ica_model *model;
    const ica_data *data;
    matrix x, pairs, table, kurtosis;
} use_input;

static ica_status apply_label_save_and_load(ica_ctx *ctx, const void *input, ica_model **model)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    const use_input *job = input;
    const int64_t first = 0;
    ica_model *named = nullptr, *noted = nullptr;
    ica_status status;
    if (!(status = ica_transform(ctx, job->model, 0, &job->x, nullptr, &job->pairs)) &&
        !(status = ica_inverse_transform(ctx, job->model, 0, &job->pairs, nullptr, &job->x)) &&
        !(status =
              ica_remove_components(ctx, job->model, 0, &first, 1, &job->x, nullptr, &job->x)) &&
        !(status = ica_memberships(ctx, job->model, &job->x, nullptr, &job->pairs)) &&
        !(status = ica_predict(ctx, job->model, &job->x, &job->pairs)) &&
        !(status = ica_correlations(ctx, job->model, 0, job->data, &job->table, nullptr)) &&
        !(status = ica_fuzzy_kurtosis(ctx, &job->x, nullptr, &job->kurtosis)) &&
        !(status = ica_model_with_names(ctx, job->model, names, 6, &named)) &&
        !(status = ica_model_with_metadata(ctx, named, "test", "note", 4, &noted)) &&
        !(status = ica_model_save(ctx, noted, "allocator.ica")))
        status = ica_model_load(ctx, "allocator.ica", model);
    ica_model_free(named);
    ica_model_free(noted);
    return status;
}

TEST(using_a_model_survives_each_allocation_failing)
{
    planted regimes = two_distant_regimes(1, 300);
    const ica_data *data = data_of(regimes.x, regimes.y, NONE);
    use_input input = {project(ica_local_rpca, data),
                       data,
                       copy_of(regimes.x),
                       zeros(300, 2),
                       zeros(6, 2),
                       zeros(1, 4)};
    fail_each_allocation(apply_label_save_and_load, &input);
    assert_int_equal(remove("allocator.ica"), 0);
}

TEST(a_model_does_not_grow_with_the_rows)
{
    FOR_RECIPES (plan) {
        size_t bytes[2];
        set_options("cluster_restarts=2 cluster_max_iter=20 max_iter=2 tol=0 oja_max_iter=2");
        for (int i = 0; i < 2; i++) {
            ledger book = {};
            ica_ctx *ctx = counted_context(&book);
            ica_model *model = nullptr;
            assert_int_equal(fit(ctx, &(fit_input){plan, plan->plant(1, 600 << 2 * i)}, &model), 0);
            ica_ctx_free(ctx);
            bytes[i] = book.bytes;
            ica_model_free(model);
        }
        assert_at_least(bytes[0], 1);
        assert_near(bytes[1], bytes[0], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_context_that_cannot_be_allocated_is_null),
        LISTED(every_stage_survives_each_allocation_failing),
        LISTED(the_other_solvers_survive_each_allocation_failing),
        LISTED(large_fits_survive_each_allocation_failing),
        LISTED(a_start_survives_each_allocation_failing),
        LISTED(using_a_model_survives_each_allocation_failing),
        LISTED(a_model_does_not_grow_with_the_rows),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
