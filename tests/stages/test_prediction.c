#include "support.h"

static matrix predictions_by(const ica_model *model, int cluster, matrix x)
{
    matrix predictions = zeros(x.rows, ica_model_criteria(model));
    assert_ok(ica_predict_cluster(context(), model, cluster, &x, &predictions));
    return predictions;
}

static double error_on(planted data, const ica_model *model)
{
    matrix errors = over(minus(predictions_of(model, data.x), data.y), deviation_of(data.y, NONE));
    return sqrt(sum_of(times(errors, errors)) / (double)(errors.rows * errors.cols));
}

TEST(predictions_blend_the_clusters_by_their_memberships_from_x)
{
    planted data = two_regimes(1, 300);
    matrix fresh = two_regimes(2, 50).x;
    const ica_model *model = project(ica_local_rpca, data_of(data.x, data.y, NONE));
    matrix gate = memberships_of(model, fresh, NONE);
    assert_matrix_near(predictions_of(model, fresh),
                       plus(times(predictions_by(model, 0, fresh), columns_of(gate, 0, 1)),
                            times(predictions_by(model, 1, fresh), columns_of(gate, 1, 1))),
                       1e-10);
}

TEST(with_y_new_rows_join_their_own_regime)
{
    planted data = two_regimes(1, 400);
    planted fresh = two_regimes(2, 400);
    set_text("objective", "residual");
    const ica_model *model = project(ica_local_rpca, data_of(data.x, data.y, NONE));
    matrix u = memberships_of(model, fresh.x, fresh.y);
    assert_at_least(accuracy(u, fresh.labels, NULL), 0.94);
    assert_matrix_near(memberships_of(model, rows_of(fresh.x, 7, 1), rows_of(fresh.y, 7, 1)),
                       rows_of(u, 7, 1), 1e-13);
}

TEST(r2_is_that_of_the_predictions_from_x_alone)
{
    planted data = two_regimes(3, 400);
    const ica_data *rows = data_of(data.x, data.y, NONE);
    set_options("objective=residual degree=3");
    const ica_model *local = project(ica_local_rpca, rows);
    const ica_model *models[] = {local, rotate(ica_fastica, rows, local)};
    for (int i = 0; i < 2; i++) {
        matrix errors = minus(predictions_of(models[i], data.x), data.y);
        errors = over(errors, deviation_of(data.y, NONE));
        matrix r2 = minus(filled(1, 2, 1), mean_of(times(errors, errors), NONE));
        assert_matrix_near(array_of(models[i], 0, "r2"), r2, 1e-10);
        assert_at_most(max_abs(r2), 0.6);
    }
}

/* Two groups apart in x, in each of which the criteria are cubics of two flat sources. */
static planted curved_regimes(uint64_t seed)
{
    generator random = {seed};
    planted data = two_regimes(seed, 600);
    data.x = random_columns(&random, 600, "UUUU");
    data.y = scaled(random_normals(&random, 600, 2), 0.1);
    FOR_CELLS (data.y, row, k)
        *at(data.y, row, k) += pow(*at(data.x, row, k + 2 * (row % 2)), 3);
    data.x = plus(data.x, scaled(columns_of(data.labels, 0, 1), 6));
    return data;
}

TEST(held_out_error_falls_from_global_to_local_to_projection_pursuit)
{
    planted data = curved_regimes(4);
    planted fresh = curved_regimes(5);
    const ica_data *rows = data_of(data.x, data.y, NONE);
    const ica_model *local = project(ica_local_rpca, rows);
    assert_at_least(error_on(fresh, project(ica_rpca, rows)), 0.7);
    assert_between(error_on(fresh, local), 0.35, 0.45);

    assert_matrix_near(predictions_of(rotate(ica_fastica, rows, local), fresh.x),
                       predictions_of(local, fresh.x), 1e-10);
    set_int("degree", 3);
    assert_at_most(error_on(fresh, rotate(ica_fastica, rows, local)), 0.2);
}

TEST(projection_pursuit_is_least_squares_on_clipped_powers)
{
    planted data = curved_regimes(6);
    const ica_data *rows = data_of(data.x, data.y, NONE);
    set_int("degree", 3);
    const ica_model *model = rotate(ica_fastica, rows, project(ica_local_rpca, rows));
    matrix memberships = memberships_of(model, data.x, data.y);

    for (int cluster = 0; cluster < 2; cluster++) {
        matrix u = columns_of(memberships, cluster, 1);
        matrix sources = sources_of(model, cluster, data.x, NONE);
        double least[2] = {0};
        double most[2] = {0};
        double core = max_abs(u) / 2;
        FOR_CELLS (sources, row, n) {
            double value = *at(u, row, 0) >= core ? *at(sources, row, n) : 0;
            least[n] = fmin(least[n], value);
            most[n] = fmax(most[n], value);
        }
        matrix t = zeros(600, 2);
        FOR_CELLS (t, row, n)
            *at(t, row, n) = fmin(fmax(*at(sources, row, n), least[n]), most[n]);
        matrix basis = side_by_side(sources, side_by_side(times(t, t), times(t, times(t, t))));
        assert_matrix_near(predictions_by(model, cluster, data.x),
                           least_squares_fit(basis, data.y, u), 1e-5);
    }
}

TEST(rows_far_from_every_cluster_still_get_memberships_and_predictions)
{
    planted data = two_distant_regimes(7, 200);
    const ica_model *model = project(ica_local_rpca, data_of(data.x, data.y, NONE));
    matrix far = scaled(data.x, 1e100);
    assert_near(sum_of(memberships_of(model, far, NONE)), 200, 1e-9);
    assert_near(sum_of(memberships_of(model, far, data.y)), 200, 1e-9);
    assert_between(max_abs(predictions_of(model, far)), 1e99, 1e103);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(predictions_blend_the_clusters_by_their_memberships_from_x),
        LISTED(with_y_new_rows_join_their_own_regime),
        LISTED(r2_is_that_of_the_predictions_from_x_alone),
        LISTED(held_out_error_falls_from_global_to_local_to_projection_pursuit),
        LISTED(projection_pursuit_is_least_squares_on_clipped_powers),
        LISTED(rows_far_from_every_cluster_still_get_memberships_and_predictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
