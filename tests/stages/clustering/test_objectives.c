/* The objective, as the progress callback sees it. */
#include "support.h"

typedef struct trace {
    int64_t run;
    double objective;
    double worst_rise; /* relative to 1 + |objective| */
    int steps;
} trace;

static int record(void *user, const ica_progress *progress)
{
    trace *seen = user;
    if (progress->run == seen->run) {
        double rise = (progress->objective - seen->objective) / (1 + fabs(seen->objective));
        seen->worst_rise = rise <= seen->worst_rise ? seen->worst_rise : rise;
        seen->steps += rise < 0;
    }
    seen->run = progress->run;
    seen->objective = progress->objective;
    return 0;
}

static void assert_descends(projection_fn stage, matrix x, matrix y, const char *options)
{
    static trace seen;
    seen = (trace){.run = -1};
    describe("%s", options);
    reset_options();
    set_options("cluster_restarts=4 cluster_max_iter=200");
    set_options(options);
    ica_ctx_set_progress(context(), record, &seen);
    project(stage, data_of(x, y, NONE));
    assert_at_least(seen.steps, 10);
    assert_at_most(seen.worst_rise, 1e-10);
}

TEST(the_objective_of_varieties_never_rises)
{
    planted shops = supermarkets(1);
    planted planes = three_planes(1, 300);
    matrix table = side_by_side(shops.x, shops.y);
    assert_descends(ica_fcv, table, NONE, "standardize=on fuzziness=0.2");
    assert_descends(ica_fcv, table, NONE, "standardize=on clusters=5");
    assert_descends(ica_fcv, planes.x, NONE, "clusters=4");
    assert_descends(ica_fcv, planes.x, NONE, "clusters=4 components=0");
    assert_descends(ica_fcv, planes.x, NONE, "clusters=3 fuzzifier=2");
    assert_descends(ica_fcv, planes.x, NONE, "clusters=5 components=0 fuzzifier=1.5");
    assert_descends(ica_residual_pca, shops.x, shops.y, "clusters=3");
}

TEST(the_objective_of_local_regression_never_rises)
{
    static const char *const settings[] = {"alpha=0.5",
                                           "alpha=0.99 fuzziness=0.01",
                                           "alpha=1 fuzziness=0.01",
                                           "alpha=0.99 fuzziness=0.01 terms=1 clusters=3",
                                           "objective=residual",
                                           "objective=residual components=1 clusters=3"};
    planted shops = supermarkets(1);
    planted regimes = two_regimes(1, 200);
    for (int i = 0; i < COUNT(settings); i++) {
        assert_descends(ica_local_rpca, shops.x, shops.y, settings[i]);
        assert_descends(ica_local_rpca, regimes.x, regimes.y, settings[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_objective_of_varieties_never_rises),
        LISTED(the_objective_of_local_regression_never_rises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
