/* The same kinds of hard input, on the stages with criteria and on the varieties. */
#include "verdicts.h"

enum { ROWS = 600 };

static bool has_criteria(const recipe *plan)
{
    return plan->projection == ica_rpca || plan->projection == ica_local_rpca ||
           plan->projection == ica_residual_pca;
}

/* Two models of the same rows, written in two ways, give the same memberships and sources. */
static void assert_same_fit(const recipe *plan, planted plain, planted hard, double tolerance)
{
    set_options(TIGHT);
    const ica_model *expected = follow(plan, data_of(plain.x, plain.y, NONE));
    set_options("tol=auto cluster_tol=1e-8");
    const ica_model *model = follow(plan, data_of(hard.x, hard.y, NONE));
    assert_flags(model, ica_model_flags(expected));
    assert_matrix_near(memberships_of(model, hard.x, hard.y),
                       memberships_of(expected, plain.x, plain.y), tolerance);
    for (int64_t cluster = 0; cluster < ica_model_clusters(model); cluster++) {
        assert_int_equal(ica_model_components(model, cluster),
                         ica_model_components(expected, cluster));
        assert_at_least(worst_match(sources_of(model, cluster, hard.x, hard.y),
                                    sources_of(expected, cluster, plain.x, plain.y)),
                        1 - tolerance);
    }
    if (array_of(expected, 0, "r2").data)
        assert_matrix_near(columns_of(array_of(model, 0, "r2"), 0, 1),
                           columns_of(array_of(expected, 0, "r2"), 0, 1), tolerance);
}

static matrix in_wild_units(matrix m, int first)
{
    static const double units[] = {1e-160, 1e9, 1e160, 1e-13, 1, 1e-160, 1e160, 1e5};
    return times(m, ica_rows_f64(units + first, 1, m.cols));
}

TEST(no_mix_of_units_changes_a_fit_with_criteria)
{
    FOR_RECIPES (plan) {
        for (int seed = 0; seed < 3 && has_criteria(plan); seed++) {
            planted plain = plan->plant(seed, ROWS);
            planted hard = {.x = in_wild_units(plain.x, seed),
                            .y = in_wild_units(plain.y, seed + 1)};
            assert_same_fit(plan, plain, hard, 1e-5);
        }
    }
}

TEST(a_large_offset_changes_no_fit_with_criteria)
{
    FOR_RECIPES (plan) {
        if (!has_criteria(plan))
            continue;
        planted plain = plan->plant(3, ROWS);
        matrix offset = filled(1, 1, 1e9);
        assert_same_fit(plan, plain,
                        (planted){.x = plus(plain.x, offset), .y = minus(plain.y, offset)}, 1e-3);
    }
}

TEST(a_constant_variable_changes_no_fit_with_criteria)
{
    FOR_RECIPES (plan) {
        if (!has_criteria(plan))
            continue;
        planted plain = plan->plant(4, ROWS);
        planted hard = {.x = side_by_side(filled(ROWS, 1, 0.1), plain.x), .y = plain.y};
        assert_same_fit(plan, plain, hard, 1e-5);
    }
}

TEST(a_constant_criterion_changes_no_fit)
{
    FOR_RECIPES (plan) {
        if (!has_criteria(plan))
            continue;
        planted plain = plan->plant(5, ROWS);
        planted hard = {.x = plain.x, .y = side_by_side(plain.y, filled(ROWS, 1, 0.1))};
        assert_same_fit(plan, plain, hard, 1e-5);
    }
}

TEST(dependent_columns_in_float32_change_no_global_regression)
{
    set_int("ridge", 0);
    FOR_SEEDS (seed) {
        generator random = {seed};
        planted data = two_distant_regimes(seed, ROWS);
        matrix x =
            as_float32(plus(product(data.x, random_normals(&random, 4, 7)), filled(1, 1, 500)));
        const ica_model *model = project(ica_rpca, data_of(x, data.y, NONE));
        assert_near(value_of(model, 0, "rank"), 4, 0);
        assert_matrix_near(predictions_of(model, x), least_squares_fit(data.x, data.y, NONE), 1e-2);
    }
}

TEST(dependent_criteria_change_no_residual_component)
{
    static const double combinations[] = {1, 0, 1, 1e6, 0, 1, 1, 0};
    FOR_RECIPES (plan) {
        planted plain = plan->plant(6, ROWS);
        if (plan->projection != ica_residual_pca || plain.y.cols != 2)
            continue;
        matrix y = as_float32(product(plain.y, ica_rows_f64(combinations, 2, 4)));
        assert_same_fit(plan, plain, (planted){.x = plain.x, .y = y}, 1e-5);
    }
}

TEST(a_variable_that_the_criteria_explain_wholly_leaves_no_residual_component)
{
    planted data = two_regimes(7, ROWS);
    matrix x = side_by_side(data.x, plus(scaled(columns_of(data.y, 0, 1), 0.3), filled(1, 1, 2)));
    const ica_model *model = project(ica_residual_pca, data_of(x, data.y, NONE));
    assert_int_equal(ica_model_components(model, 0), 4);
}

TEST(criteria_that_x_predicts_exactly_are_fitted)
{
    generator random = {8};
    planted data = two_distant_regimes(8, ROWS);
    data.y = product(data.x, random_normals(&random, 4, 2));
    FOR_RECIPES (plan)
        if (plan->projection == ica_rpca || plan->projection == ica_local_rpca)
            assert_matrix_near(array_of(follow(plan, data_of(data.x, data.y, NONE)), 0, "r2"),
                               filled(1, 2, 1), 1e-4);
}

TEST(criteria_with_no_variance_are_refused)
{
    static const projection_fn stages[] = {ica_rpca, ica_local_rpca};
    const ica_data *data = data_of(two_regimes(9, ROWS).x, filled(ROWS, 2, 0.1), NONE);
    for (int i = 0; i < COUNT(stages); i++) {
        ica_model *model = nullptr;
        assert_refused(stages[i](context(), data, &model), ICA_ERR_DATA, "varia");
    }
}

TEST(a_regression_on_fewer_rows_than_columns_is_flagged)
{
    FOR_SEEDS (seed) {
        generator random = {seed};
        const ica_data *data =
            data_of(random_normals(&random, 10, 12), random_normals(&random, 10, 2), NONE);
        assert_true(ica_model_flags(project(ica_rpca, data)) & ICA_FLAG_FEW_ROWS);
        assert_true(ica_model_flags(project(ica_local_rpca, data)) & ICA_FLAG_DEGENERATE_CLUSTER);
    }
}

TEST(one_wild_row_does_not_spoil_a_fit_in_silence)
{
    FOR_RECIPES (plan) {
        if (!plan->rotation)
            continue;
        planted data = plan->plant(10, ROWS);
        const ica_model *model = follow(plan, data_of(with_cell(data.x, 1e6), data.y, NONE));
        const ica_model *clean = follow(plan, data_of(data.x, data.y, NONE));
        assert_false(ica_model_flags(clean) & ICA_FLAG_OUTLIERS);
        assert_flags(model, ica_model_flags(model) | ICA_FLAG_OUTLIERS);
    }
}

TEST(varieties_are_found_at_any_scale_and_offset)
{
    static const double maps[][2] = {{1e-160, 0}, {1e-13, 0}, {1e160, 0}, {1, 1e9}};
    const recipe plan = {"", nullptr, ica_fcv, ica_fastica, ""};
    planted plain = three_planes(1, ROWS);
    set_int("clusters", 3);
    for (int i = 0; i < COUNT(maps); i++) {
        describe("%g x + %g", maps[i][0], maps[i][1]);
        planted hard = {.x = plus(scaled(plain.x, maps[i][0]), filled(1, 1, maps[i][1]))};
        assert_same_fit(&plan, plain, hard, 1e-3);
    }
}

TEST(varieties_without_noise_are_found)
{
    set_int("clusters", 3);
    FOR_SEEDS (seed) {
        planted data = three_planes(seed, ROWS);
        FOR_CELLS (data.x, row, j)
            *at(data.x, row, j) =
                *at(data.mixing, j, 2 * (row % 3)) * *at(data.sources, row, 0) +
                *at(data.mixing, j, 2 * (row % 3) + 1) * *at(data.sources, row, 1);
        const ica_model *model = project(ica_fcv, data_of(data.x, NONE, NONE));
        assert_near(accuracy(memberships_of(model, data.x, NONE), data.labels, nullptr), 1, 0);
        assert_flags(model, 0);
    }
}

TEST(more_clusters_than_distinct_rows_is_refused_or_flagged)
{
    matrix x = three_blobs(1, 30).labels;
    ica_model *model = nullptr;
    set_options("clusters=5 components=0");
    assert_true(ica_model_flags(project(ica_fcv, data_of(x, NONE, NONE))) &
                (ICA_FLAG_DEGENERATE_CLUSTER | ICA_FLAG_MERGED_CLUSTERS));
    set_int("clusters", 31);
    assert_refused(ica_fcv(context(), data_of(x, NONE, NONE), &model), ICA_ERR_DATA, "cluster");
}

TEST(a_glitch_that_lasts_a_few_rows_is_flagged_by_every_stage)
{
    FOR_RECIPES (plan) {
        for (int length = 2; length <= 8; length *= 2) {
            describe("%s, %d rows", plan->name, length);
            planted data = plan->plant(11, ROWS);
            assign(rows_of(data.x, 100, length), filled(length, data.x.cols, 1e5));
            set_options("max_iter=50 cluster_max_iter=50 cluster_restarts=2");
            const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
            assert_flags(model, ica_model_flags(model) | ICA_FLAG_OUTLIERS);
        }
    }
}

TEST(projection_pursuit_bears_far_rows_that_hardly_weigh)
{
    static const double x[] = {0, 0, 1};
    static const double weights[] = {1, 5, 1e-9};
    matrix table = ica_rows_f64(x, 3, 1);
    const ica_data *data = data_of(table, table, ica_rows_f64(weights, 3, 1));
    set_int("degree", 3);
    const ica_model *model = rotate(ica_fastica, data, project(ica_rpca, data));
    assert_matrix_near(predictions_of(model, table), table, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(no_mix_of_units_changes_a_fit_with_criteria),
        LISTED(a_large_offset_changes_no_fit_with_criteria),
        LISTED(a_constant_variable_changes_no_fit_with_criteria),
        LISTED(a_constant_criterion_changes_no_fit),
        LISTED(dependent_columns_in_float32_change_no_global_regression),
        LISTED(dependent_criteria_change_no_residual_component),
        LISTED(a_variable_that_the_criteria_explain_wholly_leaves_no_residual_component),
        LISTED(criteria_that_x_predicts_exactly_are_fitted),
        LISTED(criteria_with_no_variance_are_refused),
        LISTED(a_regression_on_fewer_rows_than_columns_is_flagged),
        LISTED(one_wild_row_does_not_spoil_a_fit_in_silence),
        LISTED(varieties_are_found_at_any_scale_and_offset),
        LISTED(varieties_without_noise_are_found),
        LISTED(more_clusters_than_distinct_rows_is_refused_or_flagged),
        LISTED(a_glitch_that_lasts_a_few_rows_is_flagged_by_every_stage),
        LISTED(projection_pursuit_bears_far_rows_that_hardly_weigh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
