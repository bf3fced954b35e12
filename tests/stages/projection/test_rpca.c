#include "support.h"

/* Six variables in mixed units, and three criteria that depend on them. */
static planted regression(uint64_t seed)
{
    static const double units[] = {1e-3, 1, 50, 2, 1e4, 0.3};
    generator random = {seed};
    planted data = mixture(seed, 500, "LULUGG");
    data.y = plus(product(data.x, random_normals(&random, 6, 3)),
                  scaled(random_normals(&random, 500, 3), 3));
    data.x = plus(times(data.x, ica_rows_f64(units, 1, 6)), filled(1, 1, 10));
    data.y = plus(times(data.y, ica_rows_f64(units, 1, 3)), filled(1, 1, -4));
    return data;
}

static const ica_model *rpca(matrix x, matrix y)
{
    return project(ica_rpca, data_of(x, y, NONE));
}

TEST(with_all_components_it_is_least_squares)
{
    set_int("ridge", 0);
    generator random = {1};
    planted data = regression(1);
    matrix weights = mapped(random_normals(&random, 500, 1), fabs);
    const ica_model *model = project(ica_rpca, data_of(data.x, data.y, weights));

    matrix fitted = least_squares_fit(data.x, data.y, weights);
    assert_matrix_near(predictions_of(model, data.x), fitted, 1e-9);
    matrix slopes = transposed(array_of(model, 0, "coefficients"));
    assert_matrix_near(product(centered(data.x, weights), slopes), centered(fitted, weights), 1e-9);
    matrix fit = diagonal_of(correlation(fitted, data.y, weights));
    assert_matrix_near(array_of(model, 0, "r2"), times(fit, fit), 1e-12);
}

TEST(components_are_the_principal_components_of_the_fitted_values)
{
    set_int("ridge", 0);
    planted data = regression(2);
    matrix fitted = least_squares_fit(data.x, zscores(data.y, NONE), NONE);
    matrix variances;
    matrix axes = eigenvectors(covariance(fitted, fitted, NONE), &variances);
    matrix expected = zscores(product(fitted, axes), NONE);

    for (int components = 1; components <= 3; components++) {
        set_int("components", components);
        const ica_model *model = rpca(data.x, data.y);
        assert_matrix_near(mapped(sources_of(model, 0, data.x, NONE), fabs),
                           mapped(columns_of(expected, 0, components), fabs), 1e-10);
        assert_matrix_near(array_of(model, 0, "explained_variance"),
                           scaled(columns_of(variances, 0, components), 1.0 / 3), 1e-12);
    }
}

TEST(singular_values_sum_the_squared_correlations_with_the_criteria)
{
    set_int("ridge", 0);
    planted data = regression(3);
    const ica_model *model = rpca(data.x, data.y);
    matrix ties = correlation(sources_of(model, 0, data.x, NONE), data.y, NONE);
    assert_matrix_near(array_of(model, 0, "singular_values"),
                       transposed(mapped(squared_lengths(ties), sqrt)), 1e-12);
}

static matrix whitened(matrix m)
{
    return scaled(orthonormalized(centered(m, NONE)), sqrt((double)m.rows));
}

TEST(with_white_criteria_they_are_the_canonical_correlations)
{
    set_int("ridge", 0);
    planted data = regression(4);
    matrix cross = covariance(whitened(data.x), whitened(data.y), NONE);
    matrix squares;
    eigenvectors(product(transposed(cross), cross), &squares);
    assert_matrix_near(array_of(rpca(data.x, whitened(data.y)), 0, "singular_values"),
                       mapped(squares, sqrt), 1e-12);
}

TEST(dummies_that_sum_to_one_do_no_harm)
{
    set_int("ridge", 0);
    planted shops = supermarkets(1);
    const ica_model *model = rpca(shops.x, shops.y);
    matrix without_monday = side_by_side(columns_of(shops.x, 0, 1), columns_of(shops.x, 2, 9));
    assert_flags(model, 0);
    assert_near(value_of(model, 0, "rank"), 10, 0);
    assert_matrix_near(predictions_of(model, shops.x),
                       least_squares_fit(without_monday, shops.y, NONE), 1e-8);
}

TEST(there_are_no_more_components_than_independent_criteria)
{
    planted data = regression(5);
    matrix two = columns_of(data.y, 0, 2);
    assert_int_equal(ica_model_components(rpca(data.x, side_by_side(two, two)), 0), 2);
    assert_int_equal(ica_model_components(rpca(columns_of(data.x, 0, 1), data.y), 0), 1);
    set_int("components", 5);
    const ica_model *model = rpca(data.x, data.y);
    assert_int_equal(ica_model_components(model, 0), 3);
    assert_flags(model, ICA_FLAG_FEWER_COMPONENTS);
}

TEST(a_rotation_changes_the_components_but_not_the_predictions)
{
    planted data = regression(6);
    const ica_model *base = rpca(data.x, data.y);
    const ica_model *model = rotate(ica_fastica, data_of(data.x, data.y, NONE), base);
    assert_matrix_near(predictions_of(model, data.x), predictions_of(base, data.x), 1e-9);
    assert_near(sum_of(array_of(model, 0, "explained_variance")),
                sum_of(array_of(base, 0, "explained_variance")), 1e-12);
}

TEST(stages_with_criteria_refuse_data_without)
{
    static const projection_fn stages[] = {ica_rpca, ica_local_rpca, ica_residual_pca};
    const ica_data *data = data_of(regression(7).x, NONE, NONE);
    for (int i = 0; i < COUNT(stages); i++) {
        ica_model *model = NULL;
        assert_refused(stages[i](context(), data, &model), ICA_ERR_ARGUMENT, "criteria");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(with_all_components_it_is_least_squares),
        LISTED(components_are_the_principal_components_of_the_fitted_values),
        LISTED(singular_values_sum_the_squared_correlations_with_the_criteria),
        LISTED(with_white_criteria_they_are_the_canonical_correlations),
        LISTED(dummies_that_sum_to_one_do_no_harm),
        LISTED(there_are_no_more_components_than_independent_criteria),
        LISTED(a_rotation_changes_the_components_but_not_the_predictions),
        LISTED(stages_with_criteria_refuse_data_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
