#include "support.h"

/* Enough for every recipe and ica_transform() to start threads, which some do not on half as many,
 * and for the solvers to begin on a sample. */
enum { ROWS = 120001 };

TEST(the_thread_count_changes_no_bit_of_a_model)
{
    FOR_RECIPES (plan) {
        generator random = {1};
        planted data = plan->plant(1, ROWS);
        const ica_data *rows = data_of(data.x, data.y, random_counts(&random, ROWS, 0, 3));
        set_options("threads=1 cluster_restarts=2 restarts=2");
        set_options("cluster_max_iter=4 max_iter=4 oja_max_iter=4");
        const ica_model *expected = follow(plan, rows);
        for (int threads = 2; threads <= 5; threads += 3) {
            set_int("threads", threads);
            assert_same_model(follow(plan, rows), expected);
        }
    }
}

TEST(the_thread_count_changes_no_bit_of_what_a_model_gives)
{
    planted data = two_distant_regimes(2, ROWS);
    const ica_model *model =
        project(ica_local_rpca, data_of(rows_of(data.x, 0, 300), rows_of(data.y, 0, 300), NONE));
    const ica_data *rows = data_of(data.x, data.y, NONE);
    matrix results[2];
    matrix tables[2] = {zeros(6, 2), zeros(6, 2)};
    for (int i = 0; i < 2; i++) {
        set_int("threads", i ? 3 : 1);
        results[i] = side_by_side(
            sources_of(model, 1, data.x, NONE),
            side_by_side(memberships_of(model, data.x, data.y), predictions_of(model, data.x)));
        assert_ok(ica_correlations(context(), model, 0, rows, &tables[i], NULL));
    }
    assert_matrix_near(results[1], results[0], 0);
    assert_matrix_near(tables[1], tables[0], 0);
}

TEST(the_thread_count_does_not_change_which_bad_cell_is_named)
{
    matrix x = mixture(3, 2 * ROWS, "UUUU").x;
    for (int64_t row = 70000; row < x.rows; row += 1000)
        *at(x, row, 3) = NAN;
    for (int threads = 1; threads <= 4; threads++) {
        ica_model *model = NULL;
        set_int("threads", threads);
        assert_refused(ica_whiten(context(), data_of(x, NONE, NONE), &model), ICA_ERR_DATA,
                       "x[70000, 3]");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_thread_count_changes_no_bit_of_a_model),
        LISTED(the_thread_count_changes_no_bit_of_what_a_model_gives),
        LISTED(the_thread_count_does_not_change_which_bad_cell_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
