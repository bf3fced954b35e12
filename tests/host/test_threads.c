#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#include "ledger.h"
#include "support.h"

enum { MOST_JOBS = 32, SHARERS = 8 };

static atomic_int started, joined;
static atomic_int thread_allowance = INT32_MAX;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __real_pthread_join(pthread_t thread, void **result);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    if (thread_allowance-- <= 0)
        return EAGAIN;
    started++;
    return __real_pthread_create(thread, attributes, start, argument);
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    joined++;
    return __real_pthread_join(thread, result);
}

typedef struct job {
    pthread_t thread;
    ica_ctx *ctx;
    const recipe *plan;
    const ica_data *data;
    const ica_model *model;
    matrix x, results;
    uint64_t bits;
    int failures;
} job;

static void run_together(void *(*work)(void *), job *jobs, int count)
{
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&jobs[i].thread, nullptr, work, &jobs[i]), 0);
    for (int i = 0; i < count; i++) {
        pthread_join(jobs[i].thread, nullptr);
        ica_ctx_free(jobs[i].ctx);
    }
}

static void *fit(void *argument)
{
    job *mine = argument;
    ica_model *model;
    run_recipe(mine->ctx, mine->plan, mine->data, &model);
    mine->bits = fingerprint(mine->ctx, model);
    ica_model_free(model);
    return nullptr;
}

TEST(contexts_that_fit_at_once_get_the_bits_that_they_get_alone)
{
    job jobs[MOST_JOBS];
    uint64_t alone[MOST_JOBS];
    int count = 0;
    FOR_RECIPES (plan) {
        assert_true(count < MOST_JOBS);
        planted made = plan->plant(1, 3000);
        const ica_data *data = data_of(made.x, made.y, NONE);
        set_options("threads=2 cluster_restarts=2 cluster_max_iter=8 max_iter=8 oja_max_iter=8");
        alone[count] = fingerprint(context(), follow(plan, data));
        jobs[count++] = (job){.ctx = twin_context(), .plan = plan, .data = data};
    }
    run_together(fit, jobs, count);
    for (int i = 0; i < count; i++)
        assert_int_equal(jobs[i].bits, alone[i]);
}

/* Debian's serial OpenBLAS gives wrong products to callers who are in it together. */
TEST(so_do_contexts_that_live_in_the_blas)
{
    const recipe plan = {"wide", nullptr, nullptr, ica_fastica, ""};
    generator random = {1};
    const ica_data *data = data_of(random_normals(&random, 200, 72), NONE, NONE);
    set_options("algorithm=symmetric max_iter=4");
    uint64_t alone = fingerprint(context(), follow(&plan, data));
    job jobs[SHARERS];
    for (int i = 0; i < SHARERS; i++)
        jobs[i] = (job){.ctx = twin_context(), .plan = &plan, .data = data};
    run_together(fit, jobs, SHARERS);
    for (int i = 0; i < SHARERS; i++)
        assert_int_equal(jobs[i].bits, alone);
}

static void *use_model(void *argument)
{
    job *mine = argument;
    matrix sources = columns_of(mine->results, 0, 2);
    matrix memberships = columns_of(mine->results, 2, 2);
    matrix predictions = columns_of(mine->results, 4, 2);
    ica_model *rotated;
    mine->failures = ica_transform(mine->ctx, mine->model, 1, &mine->x, nullptr, &sources) |
                     ica_memberships(mine->ctx, mine->model, &mine->x, nullptr, &memberships) |
                     ica_predict(mine->ctx, mine->model, &mine->x, &predictions) |
                     ica_infomax(mine->ctx, mine->data, mine->model, &rotated);
    mine->bits = fingerprint(mine->ctx, mine->model) ^ fingerprint(mine->ctx, rotated);
    ica_model_free(rotated);
    return nullptr;
}

TEST(threads_that_share_a_model_and_data_get_the_bits_that_they_get_alone)
{
    planted regimes = two_distant_regimes(1, 5000);
    const ica_data *data = data_of(regimes.x, regimes.y, NONE);
    set_options("threads=2 cluster_restarts=1 max_iter=5");
    const ica_model *model = project(ica_local_rpca, data);
    job jobs[1 + SHARERS];
    for (int i = 0; i <= SHARERS; i++)
        jobs[i] = (job){.ctx = twin_context(),
                        .data = data,
                        .model = model,
                        .x = regimes.x,
                        .results = zeros(regimes.x.rows, 6)};
    run_together(use_model, jobs, 1);
    run_together(use_model, jobs + 1, SHARERS);
    for (int i = 0; i <= SHARERS; i++) {
        assert_int_equal(jobs[i].failures, 0);
        assert_int_equal(jobs[i].bits, jobs[0].bits);
        assert_matrix_near(jobs[i].results, jobs[0].results, 0);
    }
}

static matrix many_rows(void)
{
    return mixture(1, 50000, "LULULULU").x;
}

TEST(a_call_starts_its_threads_once_and_joins_them_even_if_it_fails)
{
    matrix x = many_rows();
    ica_model *model;
    set_int("threads", 3);
    started = joined = 0;
    fast_ica(x);
    assert_between(started, 1, 2);
    assert_int_equal(joined, started);

    *at(x, x.rows - 1, 0) = NAN;
    assert_refused(ica_fastica(context(), data_of(x, NONE, NONE), nullptr, &model), ICA_ERR_DATA,
                   "");
    assert_int_equal(joined, started);

    started = 0;
    set_int("threads", 1);
    fast_ica(rows_of(x, 0, x.rows - 1));
    assert_int_equal(started, 0);
}

TEST(a_fit_goes_on_with_the_threads_that_the_system_allows)
{
    matrix x = many_rows();
    set_int("threads", 4);
    const ica_model *expected = fast_ica(x);
    for (int allowed = 0; allowed < 2; allowed++) {
        thread_allowance = allowed;
        const ica_model *model = fast_ica(x);
        assert_at_most(atomic_exchange(&thread_allowance, INT32_MAX), -1);
        assert_same_model(model, expected);
    }
}

TEST(the_default_number_of_threads_follows_the_affinity)
{
    matrix x = many_rows();
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    started = 0;
    fast_ica(x);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
    assert_int_equal(started, 0);
}

TEST(a_fit_leaves_the_callers_signal_mask_alone)
{
    sigset_t before, after;
    set_int("threads", 2);
    pthread_sigmask(SIG_SETMASK, nullptr, &before);
    fast_ica(many_rows());
    pthread_sigmask(SIG_SETMASK, nullptr, &after);
    for (int number = 1; number < SIGRTMIN; number++)
        assert_int_equal(sigismember(&after, number), sigismember(&before, number));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(contexts_that_fit_at_once_get_the_bits_that_they_get_alone),
        LISTED(so_do_contexts_that_live_in_the_blas),
        LISTED(threads_that_share_a_model_and_data_get_the_bits_that_they_get_alone),
        LISTED(a_call_starts_its_threads_once_and_joins_them_even_if_it_fails),
        LISTED(a_fit_goes_on_with_the_threads_that_the_system_allows),
        LISTED(the_default_number_of_threads_follows_the_affinity),
        LISTED(a_fit_leaves_the_callers_signal_mask_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
