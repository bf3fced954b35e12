#include "support.h"

static const ica_model *local_rpca(planted data)
{
    return project(ica_local_rpca, data_of(data.x, data.y, NONE));
}

static matrix fitted_memberships(planted data)
{
    return memberships_of(local_rpca(data), data.x, data.y);
}

/* Rows by clusters: the terms of both objectives, from ridge regressions of z-scores. */
typedef struct terms {
    matrix error, x_distance, y_distance, gain;
} terms;

static terms terms_at(planted data, matrix memberships)
{
    const double ridge = 1e-4;
    int64_t rows = memberships.rows;
    terms result = {zeros(rows, 2), zeros(rows, 2), zeros(rows, 2), zeros(rows, 2)};
    for (int c = 0; c < 2; c++) {
        matrix u = columns_of(memberships, c, 1);
        matrix x = centered(zscores(data.x, NONE), u);
        matrix y = centered(zscores(data.y, NONE), u);
        matrix cross = covariance(x, y, u);
        matrix slopes = solve(plus(covariance(x, x, u), scaled(identity(x.cols), ridge)), cross);
        matrix penalty = filled(1, 1, ridge * sum_of(times(slopes, slopes)));
        assign(columns_of(result.error, c, 1),
               plus(squared_lengths(minus(y, product(x, slopes))), penalty));
        assign(columns_of(result.x_distance, c, 1), squared_lengths(x));
        assign(columns_of(result.y_distance, c, 1), squared_lengths(y));

        matrix squares;
        matrix m = eigenvectors(product(transposed(cross), slopes), &squares);
        matrix s = mapped(squares, sqrt);
        matrix l = over(product(slopes, m), s);
        matrix z = product(x, l);
        matrix spread =
            plus(times(z, z), scaled(transposed(squared_lengths(transposed(l))), ridge));
        matrix gains = minus(times(z, product(y, m)), times(spread, scaled(s, 0.5)));
        assign(columns_of(result.gain, c, 1), product(gains, filled(2, 1, 1 / sqrt(sum_of(u)))));
    }
    return result;
}

/* The paper's equation (30), with the factor of one half that its print lacks. */
TEST(memberships_satisfy_the_corrected_equation_of_the_paper)
{
    planted data = two_regimes(2, 300);
    set_options("alpha=0.97 fuzziness=0.05 cluster_tol=1e-12");
    matrix u = fitted_memberships(data);
    terms at_u = terms_at(data, u);
    matrix exponents =
        minus(scaled(at_u.gain, 0.97), scaled(plus(at_u.x_distance, at_u.y_distance), 0.03));
    assert_matrix_near(u, softmax(scaled(exponents, 1 / 0.05)), 1e-8);
}

TEST(memberships_satisfy_the_residual_objectives_equation)
{
    planted data = two_regimes(3, 300);
    set_options("objective=residual alpha=0.7 cluster_tol=1e-12");
    matrix u = fitted_memberships(data);
    terms at_u = terms_at(data, u);
    double error = sum_of(times(u, at_u.error)) / 300 + 1e-6;
    double distance = sum_of(times(u, at_u.x_distance)) / 300 + 1e-6;
    matrix costs = plus(scaled(at_u.error, 0.7 / error), scaled(at_u.x_distance, 0.3 / distance));
    assert_matrix_near(u, softmax(scaled(costs, -1 / 0.7)), 1e-8);
}

TEST(only_the_residual_objective_parts_regimes_that_overlap)
{
    for (int seed = 0; seed < 5; seed++) {
        describe("seed %d", seed);
        planted overlapping = two_regimes(seed, 400);
        planted distant = two_distant_regimes(seed, 400);
        set_text("objective", "paper");
        assert_at_most(accuracy(fitted_memberships(overlapping), overlapping.labels, NULL), 0.65);
        assert_at_least(accuracy(fitted_memberships(distant), distant.labels, NULL), 0.98);
        set_text("objective", "residual");
        assert_at_least(accuracy(fitted_memberships(overlapping), overlapping.labels, NULL), 0.94);
        assert_at_least(accuracy(fitted_memberships(distant), distant.labels, NULL), 0.98);
    }
}

/* Four copies of the rows with (alpha, lambda) are one copy with (alpha / 2h, lambda / h), where
 * h = alpha / 2 + 1 - alpha. */
TEST(the_papers_criteria_fade_with_the_root_of_the_rows)
{
    planted data = two_regimes(4, 200);
    matrix start = plus(scaled(data.labels, 0.8), filled(1, 1, 0.1));
    const double h = 0.98 / 2 + 0.02;

    set_options("alpha=0.98 fuzziness=0.03 cluster_tol=1e-12");
    set_matrix("initial_memberships", start);
    const ica_model *copies = project(ica_local_rpca, data_of(data.x, data.y, filled(200, 1, 4)));

    set_real("alpha", 0.98 / 2 / h);
    set_real("fuzziness", 0.03 / h);
    set_matrix("initial_memberships", start);
    assert_matrix_near(fitted_memberships(data), memberships_of(copies, data.x, data.y), 1e-9);
}

TEST(settings_that_make_the_plain_iteration_cycle_still_converge)
{
    static const char *const settings[] = {"alpha=0.99 fuzziness=0.01", "alpha=1 fuzziness=0.01"};
    for (int seed = 0; seed < 10; seed++) {
        describe("%s, seed %d", settings[seed % 2], seed);
        set_options(settings[seed % 2]);
        set_int("cluster_restarts", 1);
        set_int("seed", seed);
        assert_false(ica_model_flags(local_rpca(supermarkets(1))) & ICA_FLAG_NOT_CONVERGED);
    }
}

TEST(a_dummy_that_is_constant_in_a_cluster_costs_a_component)
{
    static const double slopes[] = {1, 0.5, 1, -1};
    generator random = {5};
    planted data = two_regimes(5, 200);
    data.x = side_by_side(random_columns(&random, 200, "L"), columns_of(data.labels, 0, 1));
    data.y = plus(product(data.x, ica_rows_f64(slopes, 2, 2)),
                  scaled(random_normals(&random, 200, 2), 0.1));

    set_matrix("initial_memberships", data.labels);
    set_options("alpha=0 fuzziness=0.01");
    const ica_model *model = rotate(ica_fastica, data_of(data.x, data.y, NONE), local_rpca(data));
    assert_near(accuracy(memberships_of(model, data.x, data.y), data.labels, NULL), 1, 0);
    for (int cluster = 0; cluster < 2; cluster++) {
        assert_int_equal(ica_model_components(model, cluster), 1);
        assert_at_most(max_abs(array_of(model, cluster, "unmixing")), 10);
    }
}

TEST(one_cluster_is_regression_pca)
{
    planted shops = supermarkets(1);
    const ica_model *global = project(ica_rpca, data_of(shops.x, shops.y, NONE));
    set_int("clusters", 1);
    matrix gap = minus(predictions_of(local_rpca(shops), shops.x), predictions_of(global, shops.x));
    assert_at_most(max_abs(over(gap, deviation_of(shops.y, NONE))), 1e-4);
}

TEST(correlation_tables_use_the_memberships_and_mark_constant_columns)
{
    planted shops = supermarkets(1);
    const ica_data *data = data_of(shops.x, shops.y, NONE);
    set_real("fuzziness", 0.5);
    const ica_model *model = rotate(ica_fastica, data, local_rpca(shops));
    matrix u = memberships_of(model, shops.x, shops.y);
    matrix table = side_by_side(shops.x, shops.y);

    for (int cluster = 0; cluster < 2; cluster++) {
        matrix correlations = zeros(SHOP_COLUMNS, 2);
        matrix constant = zeros(SHOP_COLUMNS, 1);
        assert_ok(ica_correlations(context(), model, cluster, data, &correlations, &constant));
        assert_matrix_near(correlations,
                           correlation(table, sources_of(model, cluster, shops.x, NONE),
                                       columns_of(u, cluster, 1)),
                           1e-9);
        matrix deviations = deviation_of(table, columns_of(hardened(u), cluster, 1));
        for (int column = 0; column < SHOP_COLUMNS; column++)
            assert_near(*at(constant, column, 0), *at(deviations, 0, column) < 1e-9, 0);
        assert_at_least(sum_of(constant), 3);
    }
}

TEST(the_residual_objective_needs_a_fuzziness_when_alpha_is_zero)
{
    planted data = two_regimes(6, 100);
    ica_model *model = NULL;
    set_options("objective=residual alpha=0");
    assert_refused(ica_local_rpca(context(), data_of(data.x, data.y, NONE), &model), ICA_ERR_OPTION,
                   "fuzziness");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(memberships_satisfy_the_corrected_equation_of_the_paper),
        LISTED(memberships_satisfy_the_residual_objectives_equation),
        LISTED(only_the_residual_objective_parts_regimes_that_overlap),
        LISTED(the_papers_criteria_fade_with_the_root_of_the_rows),
        LISTED(settings_that_make_the_plain_iteration_cycle_still_converge),
        LISTED(a_dummy_that_is_constant_in_a_cluster_costs_a_component),
        LISTED(one_cluster_is_regression_pca),
        LISTED(correlation_tables_use_the_memberships_and_mark_constant_columns),
        LISTED(the_residual_objective_needs_a_fuzziness_when_alpha_is_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
