#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ledger.h"
#include "support.h"

static uint64_t fit(ica_ctx *ctx, const ica_data *data)
{
    ica_model *model;
    ica_fastica(ctx, data, nullptr, &model);
    uint64_t bits = fingerprint(ctx, model);
    ica_model_free(model);
    return bits;
}

static void assert_child_fits(const ica_data *data, uint64_t expected)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(120); /* A child that hangs must not outlive the test. */
        _exit(fit(context(), data) != expected);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* Wide and long enough that both the library and the BLAS have started threads. */
TEST(a_child_fits_after_its_parent_and_the_parent_after_it)
{
    generator random = {1};
    const ica_data *data = data_of(random_normals(&random, 4000, 130), NONE, NONE);
    set_options("threads=2 max_iter=2");
    uint64_t expected = fit(context(), data);
    assert_int_not_equal(expected, 0);
    assert_child_fits(data, expected);
    assert_int_equal(fit(context(), data), expected);
}

typedef struct busy_work {
    ica_ctx *ctx;
    const ica_data *data;
    atomic_int fits, stop;
} busy_work;

static void *keep_fitting(void *argument)
{
    busy_work *work = argument;
    for (; !work->stop; work->fits++)
        fit(work->ctx, work->data);
    return nullptr;
}

/* With few rows, the other thread spends most of its time in the BLAS, holding the lock. */
TEST(a_child_fits_although_another_thread_was_fitting_at_the_fork)
{
    generator random = {1};
    set_options("threads=1 algorithm=symmetric max_iter=20 tol=0");
    busy_work work = {twin_context(), data_of(random_normals(&random, 40, 16), NONE, NONE), 0, 0};
    uint64_t expected = fit(context(), work.data);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, nullptr, keep_fitting, &work), 0);
    while (!work.fits)
        sched_yield();
    for (int i = 0; i < 20; i++)
        assert_child_fits(work.data, expected);
    work.stop = 1;
    pthread_join(thread, nullptr);
    ica_ctx_free(work.ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_child_fits_after_its_parent_and_the_parent_after_it),
        LISTED(a_child_fits_although_another_thread_was_fitting_at_the_fork),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
