/* Tasks side by side: what they may do on a worker, and how they end. */
#include "core/progress.h"
#include "core/run.h"
#include "core/tasks.h"
#include "linalg/dense.h"
#include "support.h"

#include <sched.h>
#include <stdlib.h>

enum { TASKS = 24 };

typedef enum mishap { NO_MISHAP, WORKER_FAILS, CALLER_FAILS, CANCELLED } mishap;

static struct {
    pthread_t caller;
    atomic_int on_workers, blocks, strays;
    bool side_by_side;
    mishap mishap;
    double results[TASKS];
} seen;

static void *allocate(void *, size_t bytes)
{
    seen.strays += !pthread_equal(pthread_self(), seen.caller);
    seen.blocks++;
    return malloc(bytes);
}

static void release(void *, void *block)
{
    seen.strays += !pthread_equal(pthread_self(), seen.caller);
    seen.blocks--;
    free(block);
}

/* The caller waits for a worker to finish some algebra, so every test has seen both at work. */
static void task(icai_call *call, const void *, int64_t index)
{
    bool on_worker = !pthread_equal(pthread_self(), seen.caller);
    icai_mat a = icai_random_matrix(call, 12, 12);
    seen.results[index] = icai_eigen_of(call, icai_product_t(call, a, a)).values.values[0];
    seen.on_workers += on_worker;
    while (seen.side_by_side && seen.on_workers == 0) {
        icai_heartbeat(call);
        sched_yield();
    }
    if (seen.mishap == (on_worker ? WORKER_FAILS : CALLER_FAILS))
        icai_fail(call, ICA_ERR_NUMERIC, "task diverged");
    if (seen.mishap == CANCELLED && !on_worker)
        ica_ctx_cancel(call->ctx);
    while (seen.mishap == CANCELLED || seen.mishap == CALLER_FAILS)
        icai_stop_if_cancelled(call);
}

static void run_all(icai_call *call, void *)
{
    icai_run_tasks(call, &(icai_tasks){task, .count = TASKS, .work = 1e9});
}

static matrix results_on(int threads, mishap trouble, ica_status expected, const char *message)
{
    seen.caller = pthread_self();
    seen.on_workers = 0;
    seen.side_by_side = threads > 1;
    seen.mishap = trouble;
    ica_ctx *ctx = ica_ctx_new_with_allocator(allocate, release, nullptr);
    ica_set_int(ctx, "threads", threads);
    assert_int_equal(icai_run(ctx, "test", ICAI_COLLECTIVE, run_all, nullptr), expected);
    assert_string_equal(ica_ctx_message(ctx), message);
    ica_ctx_free(ctx);
    assert_int_equal(seen.blocks, 0);
    assert_int_equal(seen.strays, 0);
    return copy_of(ica_rows_f64(seen.results, 1, TASKS));
}

TEST(threads_change_no_bit_and_each_task_has_its_own_random_numbers)
{
    matrix alone = results_on(1, NO_MISHAP, ICA_OK, "");
    assert_true(*at(alone, 0, 0) != *at(alone, 0, 1));
    for (int threads = 2; threads <= 5; threads += 3)
        assert_matrix_near(results_on(threads, NO_MISHAP, ICA_OK, ""), alone, 0);
}

TEST(a_failure_on_any_thread_ends_the_call_with_its_message)
{
    results_on(3, WORKER_FAILS, ICA_ERR_NUMERIC, "task diverged");
    results_on(3, CALLER_FAILS, ICA_ERR_NUMERIC, "task diverged");
}

TEST(a_cancel_reaches_the_workers)
{
    results_on(3, CANCELLED, ICA_ERR_CANCELLED, "the call was cancelled");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(threads_change_no_bit_and_each_task_has_its_own_random_numbers),
        LISTED(a_failure_on_any_thread_ends_the_call_with_its_message),
        LISTED(a_cancel_reaches_the_workers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
