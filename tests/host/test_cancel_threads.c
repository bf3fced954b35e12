/* Cancelling inside a pass. Zero strides make a pass of days from one row of memory, so these tests
 * need no clock: one that is not cancelled never ends. */
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "support.h"

static const int64_t endless = INT64_C(1) << 44;

static const ica_data *endless_data(void)
{
    static const double row[] = {1, 2, 3, 4};
    matrix x = {row, endless, 4, 0, 1, ICA_FLOAT64};
    return data_of(x, columns_of(x, 0, 2), NONE);
}

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){0, 20000000}, nullptr);
}

static void *cancel_soon(void *ctx)
{
    pause_briefly();
    ica_ctx_cancel(ctx);
    return nullptr;
}

static void assert_fit_is_cancelled(const recipe *plan, const ica_data *data)
{
    ica_model *model;
    assert_refused(run_recipe(context(), plan, data, &model), ICA_ERR_CANCELLED, "cancel");
    assert_null(model);
}

TEST(another_thread_cancels_every_stage_inside_a_pass)
{
    int threads = 0;
    FOR_RECIPES (plan) {
        pthread_t thread;
        set_int("threads", 1 + threads++ % 3);
        const ica_data *data = endless_data();
        assert_int_equal(pthread_create(&thread, nullptr, cancel_soon, context()), 0);
        assert_fit_is_cancelled(plan, data);
        pthread_join(thread, nullptr);
    }
}

TEST(another_thread_cancels_iterations_without_end)
{
    const recipe plans[] = {
        {"fcv", nullptr, ica_fcv, nullptr, "cluster_tol=0 cluster_max_iter=1000000000000"},
        {"oja", nullptr, ica_whiten, nullptr, "whitening=oja oja_tol=0 oja_max_iter=1000000000000"},
        {"fast ica", nullptr, nullptr, ica_fastica,
         "algorithm=symmetric tol=0 max_iter=1000000000000"},
        {"nonlinear pca", nullptr, nullptr, ica_nonlinear_pca, "tol=0 max_iter=1000000000000"},
        {nullptr, nullptr, nullptr, nullptr, nullptr},
    };
    const ica_data *data = data_of(three_planes(1, 600).x, NONE, NONE);
    for (const recipe *plan = plans; begin_recipe(plan); plan++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, nullptr, cancel_soon, context()), 0);
        assert_fit_is_cancelled(plan, data);
        pthread_join(thread, nullptr);
    }
}

static int cancel_on_second_report(void *user, const ica_progress *)
{
    return ++*(int *)user == 2;
}

TEST(the_callback_is_heard_inside_a_pass)
{
    for (int threads = 1; threads <= 2; threads++) {
        int reports = 0;
        set_int("threads", threads);
        ica_ctx_set_progress(context(), cancel_on_second_report, &reports);
        assert_fit_is_cancelled(&recipes[0], endless_data());
        assert_int_equal(reports, 2);
    }
}

static ica_ctx *interrupted;

static void on_signal(int)
{
    ica_ctx_cancel(interrupted);
}

static void *signal_soon(void *thread)
{
    pause_briefly();
    pthread_kill(*(pthread_t *)thread, SIGUSR1);
    return nullptr;
}

TEST(a_signal_handler_cancels)
{
    pthread_t self = pthread_self(), thread;
    const ica_data *data = endless_data();
    interrupted = context();
    assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, nullptr), 0);
    assert_int_equal(pthread_create(&thread, nullptr, signal_soon, &self), 0);
    assert_fit_is_cancelled(&recipes[0], data);
    pthread_join(thread, nullptr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(another_thread_cancels_every_stage_inside_a_pass),
        LISTED(another_thread_cancels_iterations_without_end),
        LISTED(the_callback_is_heard_inside_a_pass),
        LISTED(a_signal_handler_cancels),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
