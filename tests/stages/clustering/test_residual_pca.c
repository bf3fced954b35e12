#include "support.h"

/* Three Laplace sources in six variables, drowned by the effect of two criteria. */
static planted confounded(uint64_t seed)
{
    generator random = {~seed};
    planted data = tall_mixture(seed, 2000, "LLL", 6);
    data.y = plus(random_normals(&random, 2000, 2), filled(1, 1, 5));
    data.x = plus(data.x, scaled(product(data.y, random_normals(&random, 2, 6)), 3));
    data.x = plus(data.x, scaled(random_normals(&random, 2000, 6), 0.01));
    return data;
}

TEST(both_forms_give_the_sources_and_nothing_of_the_criteria)
{
    planted mixed = confounded(1);
    const ica_data *data = data_of(mixed.x, mixed.y, NONE);
    set_int("components", 3);
    assert_at_most(worst_match(sources_of(fast_ica(mixed.x), 0, mixed.x, NONE), mixed.sources),
                   0.7);

    for (int filter = 0; filter < 2; filter++) {
        set_text("residual", filter ? "project" : "regress");
        const ica_model *model = rotate(ica_fastica, data, project(ica_residual_pca, data));
        matrix sources = sources_of(model, 0, mixed.x, filter ? NONE : mixed.y);
        assert_flags(model, 0);
        assert_at_most(max_abs(correlation(sources, mixed.y, NONE)), 1e-11);
        assert_at_least(worst_match(sources, mixed.sources), 0.99);
    }
}

TEST(the_global_form_is_pca_of_the_least_squares_residuals)
{
    planted data = confounded(2);
    matrix residuals = minus(data.x, least_squares_fit(data.y, data.x, NONE));
    set_options("standardize=off components=3");
    const ica_model *expected = project(ica_whiten, data_of(residuals, NONE, NONE));
    const ica_model *model = project(ica_residual_pca, data_of(data.x, data.y, NONE));
    assert_matrix_near(sources_of(model, 0, data.x, data.y),
                       sources_of(expected, 0, residuals, NONE), 1e-9);
}

TEST(with_all_components_the_inverse_gives_back_x)
{
    planted data = confounded(3);
    const ica_model *model = project(ica_residual_pca, data_of(data.x, data.y, NONE));
    matrix sources = sources_of(model, 0, data.x, data.y);
    matrix rebuilt = zeros(2000, 6);
    assert_ok(ica_inverse_transform(context(), model, 0, &sources, &data.y, &rebuilt));
    assert_matrix_near(rebuilt, data.x, 1e-8);
    assert_refused(ica_transform(context(), model, 0, &data.x, NULL, &sources), ICA_ERR_ARGUMENT,
                   "y");
}

TEST(the_filter_loses_one_component_for_each_criterion)
{
    planted data = confounded(4);
    set_text("residual", "project");
    const ica_model *model = project(ica_residual_pca, data_of(data.x, data.y, NONE));
    assert_int_equal(ica_model_components(model, 0), 4);
    assert_null(array_of(model, 0, "criteria_unmixing").data);

    ica_model *refused = NULL;
    set_int("clusters", 2);
    assert_refused(ica_residual_pca(context(), data_of(data.x, data.y, NONE), &refused),
                   ICA_ERR_OPTION, "project");
}

TEST(the_local_form_finds_planes_that_the_criteria_hide)
{
    generator random = {5};
    planted planes = three_planes(1, 3000);
    planes.y = random_normals(&random, 3000, 2);
    for (int plane = 0; plane < 3; plane++) {
        matrix effect = scaled(product(planes.y, random_normals(&random, 2, 5)), 2);
        planes.x = plus(planes.x, times(effect, columns_of(planes.labels, plane, 1)));
    }
    const ica_data *data = data_of(planes.x, planes.y, NONE);
    set_int("clusters", 3);
    matrix unaided = memberships_of(project(ica_fcv, data), planes.x, NONE);
    assert_at_most(accuracy(unaided, planes.labels, NULL), 0.92);

    int clusters[3];
    const ica_model *model = rotate(ica_fastica, data, project(ica_residual_pca, data));
    matrix u = memberships_of(model, planes.x, planes.y);
    assert_at_least(accuracy(u, planes.labels, clusters), 0.98);
    for (int plane = 0; plane < 3; plane++) {
        int c = clusters[plane];
        matrix sources = sources_of(model, c, planes.x, planes.y);
        assert_at_most(max_abs(correlation(sources, planes.y, columns_of(u, c, 1))), 1e-11);
        assert_at_most(unmixing_error(model, c, columns_of(planes.mixing, 2 * plane, 2)), 0.07);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(both_forms_give_the_sources_and_nothing_of_the_criteria),
        LISTED(the_global_form_is_pca_of_the_least_squares_residuals),
        LISTED(with_all_components_the_inverse_gives_back_x),
        LISTED(the_filter_loses_one_component_for_each_criterion),
        LISTED(the_local_form_finds_planes_that_the_criteria_hide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
