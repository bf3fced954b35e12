#include "regimes.h"

static double mean_held_out(const ica_model *model, const char *name)
{
    matrix r2 = array_of(model, 0, name);
    return sum_of(r2) / (double)r2.cols;
}

/* With a row in each fold, they are the same whatever the seed. */
TEST(as_many_folds_as_rows_leave_one_row_out_at_a_time)
{
    generator random = {1};
    planted data = one_law(1, 30);
    matrix weights = random_counts(&random, 30, 1, 3), errors = zeros(30, 1);
    for (int64_t row = 0; row < 30; row++) {
        matrix others = copy_of(weights);
        *at(others, row, 0) = 0;
        *at(errors, row, 0) = *at(minus(least_squares_fit(data.x, data.y, others), data.y), row, 0);
    }
    double expected = 1 - sum_of(mean_of(times(errors, errors), weights)) /
                              sum_of(covariance(data.y, data.y, weights));
    set_options("folds=30 ridge=0");
    assert_near(value_of(project(ica_rpca, data_of(data.x, data.y, weights)), 0, "held_out_r2"),
                expected, 1e-9);
}

TEST(held_out_scores_are_those_of_new_rows)
{
    planted data = weekend_prices(2, 700), fresh = weekend_prices(3, 7000);
    const ica_model *plain = local_regression(data);
    set_int("folds", 5);
    const ica_model *model = local_regression(data),
                    *global = project(ica_rpca, data_of(data.x, data.y, NONE));
    assert_near(mean_held_out(model, "held_out_r2"), r2_on(fresh, model), 0.02);
    assert_matrix_near(array_of(model, 0, "global_held_out_r2"), array_of(global, 0, "held_out_r2"),
                       1e-9);
    assert_matrix_near(predictions_of(model, fresh.x), predictions_of(plain, fresh.x), 0);
}

TEST(noise_scores_nothing_on_held_out_rows)
{
    generator random = {4};
    planted data = {.x = random_normals(&random, 120, 30), .y = random_normals(&random, 120, 1)};
    set_options("folds=5 objective=paper ridge=0");
    const ica_model *model = local_regression(data);
    assert_at_least(value_of(model, 0, "r2"), 0.2);
    assert_at_most(value_of(model, 0, "held_out_r2"), 0);
    assert_at_most(value_of(model, 0, "global_held_out_r2"), 0);
    assert_true(ica_model_flags(model) & ICA_FLAG_ONE_CLUSTER_FITS);
}

TEST(a_rotation_keeps_the_scores_unless_it_changes_the_predictions)
{
    planted data = two_distant_regimes(5, 300);
    const ica_data *rows = data_of(data.x, data.y, NONE);
    set_int("folds", 3);
    const ica_model *base = local_regression(data);
    assert_matrix_near(array_of(rotate(ica_fastica, rows, base), 0, "held_out_r2"),
                       array_of(base, 0, "held_out_r2"), 0);
    set_int("degree", 2);
    assert_null(array_of(rotate(ica_fastica, rows, base), 0, "held_out_r2").data);
}

TEST(too_many_folds_or_clusters_for_the_rows_are_refused)
{
    planted data = one_law(6, 12);
    const ica_data *rows = data_of(data.x, data.y, NONE);
    ica_model *model;
    set_int("folds", 13);
    assert_refused(ica_rpca(context(), rows, &model), ICA_ERR_DATA,
                   "12 rows, which is too few for 13 folds");
    set_options("folds=2 clusters=7");
    assert_refused(ica_local_rpca(context(), rows, &model), ICA_ERR_DATA, "too few for 2 folds");
    set_options("folds=0 clusters=13");
    assert_refused(ica_local_rpca(context(), rows, &model), ICA_ERR_DATA,
                   "too few for 13 clusters");
    set_int("folds", 1);
    assert_refused(ica_rpca(context(), rows, &model), ICA_ERR_OPTION, "folds cannot be 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(as_many_folds_as_rows_leave_one_row_out_at_a_time),
        LISTED(held_out_scores_are_those_of_new_rows),
        LISTED(noise_scores_nothing_on_held_out_rows),
        LISTED(a_rotation_keeps_the_scores_unless_it_changes_the_predictions),
        LISTED(too_many_folds_or_clusters_for_the_rows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
