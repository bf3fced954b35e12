/* Applying a model to a few rows is fit for an audio callback. Every call to the BLAS is made
 * under a mutex, so where there is no lock there is no BLAS. */
#include <pthread.h>

#include "support.h"

typedef struct tally {
    int allocations, threads, locks;
} tally;

static thread_local tally seen;

void *__real_malloc(size_t bytes);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);

void *__wrap_malloc(size_t bytes)
{
    seen.allocations++;
    return __real_malloc(bytes);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    seen.threads++;
    return __real_pthread_create(thread, attributes, start, argument);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    seen.locks++;
    return __real_pthread_mutex_lock(mutex);
}

/* Runs every function that suits the model on a new context, twice, and watches the second time. */
static void assert_live(const ica_model *model, matrix x, matrix y)
{
    const int64_t first = 0;
    int64_t components = ica_model_components(model, 0);
    int predicts = array_of(model, 0, "coefficients").data != nullptr;
    matrix sources = zeros(x.rows, components), rebuilt = as_float32(zeros(x.rows, x.cols));
    matrix memberships = zeros(x.rows, ica_model_clusters(model));
    matrix predictions = zeros(x.rows, ica_model_criteria(model));
    const matrix *criteria = or_null(&y);

    ica_ctx *ctx = ica_ctx_new();
    int failures = ica_set_int(ctx, "threads", 4);
    seen = (tally){};
    for (int round = 0; round < 2; round++) {
        seen.allocations = 0;
        failures |= ica_transform(ctx, model, 0, &x, criteria, &sources);
        failures |= ica_inverse_transform(ctx, model, 0, &sources, criteria, &rebuilt);
        failures |=
            ica_remove_components(ctx, model, 0, &first, components > 0, &x, criteria, &rebuilt);
        failures |= ica_memberships(ctx, model, &x, criteria, &memberships);
        if (predicts) {
            failures |= ica_memberships(ctx, model, &x, nullptr, &memberships);
            failures |= ica_predict(ctx, model, &x, &predictions);
            failures |= ica_predict_cluster(ctx, model, 0, &x, &predictions);
        }
    }
    tally live = seen;
    ica_ctx_free(ctx);
    assert_near(failures, 0, 0);
    assert_near(live.allocations, 0, 0);
    assert_near(live.threads, 0, 0);
    assert_near(live.locks, 0, 0);
}

TEST(the_tally_sees_what_a_fit_does)
{
    matrix x = mixture(1, 50000, "LULULULU").x;
    set_int("threads", 2);
    seen = (tally){};
    fast_ica(x);
    assert_true(seen.allocations > 0 && seen.threads > 0 && seen.locks > 0);
}

TEST(a_few_rows_need_no_memory_thread_or_blas)
{
    const int64_t sizes[] = {1, 7, 256};
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 600);
        set_options("cluster_restarts=2");
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        for (int i = 0; i < COUNT(sizes); i++)
            assert_live(model, rows_of(data.x, 0, sizes[i]), rows_of(data.y, 0, sizes[i]));
    }
}

TEST(nor_do_they_with_a_wide_model)
{
    generator random = {1};
    matrix x = random_normals(&random, 400, 306);
    const ica_model *model = project(ica_whiten, data_of(x, NONE, NONE));
    assert_live(model, rows_of(x, 0, 1), NONE);
    assert_live(model, rows_of(x, 0, 256), NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_tally_sees_what_a_fit_does),
        LISTED(a_few_rows_need_no_memory_thread_or_blas),
        LISTED(nor_do_they_with_a_wide_model),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
