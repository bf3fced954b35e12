#include "regimes.h"

static const char *const objectives[] = {"likelihood", "paper", "residual"};

TEST(the_criteria_decide_the_clusters)
{
    for (int seed = 0; seed < 3; seed++) {
        planted data = weekend_prices(seed, 1000);
        const ica_model *model = local_regression(data);
        assert_flags(model, 0);
        assert_at_least(accuracy(memberships_of(model, data.x, NONE), data.labels, nullptr), 1);
        assert_at_least(r2_on(weekend_prices(seed + 10, 1000), model), 0.9);
        assert_matrix_near(array_of(model, 1, "noise"), filled(1, 2, 0.3), 0.04);
        assert_near(*at(array_of(model, 1, "profile"), 0, 0), sqrt(2.5), 0.01);
    }
}

TEST(a_parameter_of_the_paper_selects_its_objective)
{
    planted data = weekend_prices(1, 300);
    set_text("objective", "paper");
    const ica_model *paper = local_regression(data);
    const char *const settings[] = {"alpha=0.5", "fuzziness=0.1", "terms=2"};
    for (int i = 0; i < COUNT(settings); i++) {
        reset_options();
        set_options(settings[i]);
        assert_same_model(local_regression(data), paper);
        ica_model *model;
        set_text("objective", "likelihood");
        assert_refused(ica_local_rpca(context(), data_of(data.x, data.y, NONE), &model),
                       ICA_ERR_OPTION, "paper's objective");
    }
}

/* The model's slopes, noise and gate are all that Bayes' rule needs, but for the priors' small
 * part. */
TEST(memberships_are_the_posterior_of_a_mixture_of_regressions)
{
    planted data = two_regimes(2, 6000);
    data.y = columns_of(data.y, 0, 1);
    const ica_model *model = local_regression(data);
    matrix exponents = mapped(memberships_of(model, data.x, NONE), log), fitted = zeros(6000, 1);
    for (int c = 0; c < 2; c++) {
        double noise = value_of(model, c, "noise");
        assert_ok(ica_predict_cluster(context(), model, c, &data.x, &fitted));
        matrix cost = plus(scaled(squared_lengths(minus(data.y, fitted)), 0.5 / (noise * noise)),
                           filled(1, 1, log(noise)));
        assign(columns_of(exponents, c, 1), minus(columns_of(exponents, c, 1), cost));
    }
    assert_matrix_near(memberships_of(model, data.x, data.y), softmax(exponents), 0.01);
}

/* Its logits are linear in x, and at them the log posterior has no gradient. */
TEST(every_objective_gets_a_logistic_gate_with_a_gaussian_prior)
{
    planted data = two_distant_regimes(3, 500);
    matrix z = zscores(data.x, NONE);
    for (int i = 0; i < COUNT(objectives); i++) {
        describe("%s", objectives[i]);
        set_text("objective", objectives[i]);
        const ica_model *model = local_regression(data);
        matrix g = memberships_of(model, data.x, NONE), u = memberships_of(model, data.x, data.y);
        matrix logits = mapped(over(columns_of(g, 0, 1), columns_of(g, 1, 1)), log);
        assert_matrix_near(least_squares_fit(z, logits, NONE), logits, 1e-8);
        matrix v = scaled(solve(covariance(z, z, NONE), covariance(z, logits, NONE)), 0.5);
        assert_matrix_near(product(transposed(z), columns_of(minus(u, g), 0, 1)), scaled(v, 0.1),
                           0.1 * max_abs(v) * 0.3);
    }
}

/* Groups in a row share borders in pairs, where each cluster's own Newton steps creep. */
TEST(the_gate_reaches_its_optimum_among_many_clusters_with_or_without_memory)
{
    enum { ROWS = 1200, GROUPS = 6 };
    generator random = {5};
    matrix x = random_normals(&random, ROWS, 2), y = scaled(random_normals(&random, ROWS, 1), 0.1);
    matrix labels = zeros(ROWS, GROUPS);
    for (int64_t row = 0; row < ROWS; row++) {
        int64_t group = row % GROUPS;
        *at(labels, row, group) = 1;
        *at(x, row, 0) += 4 * (double)group;
        *at(y, row, 0) += 5 * (double)group + (group % 2 ? 1 : -1) * *at(x, row, 1);
    }
    const ica_model *models[2];
    for (int i = 0; i < 2; i++) {
        set_options(i ? "memory_limit=0" : "objective=residual");
        set_matrix("initial_memberships", labels);
        models[i] = project(ica_local_rpca, data_of(x, y, NONE));
    }
    assert_same_model(models[1], models[0]);
    matrix misses = minus(memberships_of(models[0], x, y), memberships_of(models[0], x, NONE));
    matrix pulls = product(transposed(misses), zscores(x, NONE));
    for (int c = 0; c < GROUPS; c++)
        assert_matrix_near(rows_of(pulls, c, 1),
                           scaled(array_of(models[0], c, "gate_slopes"), -0.1), 0.1);
}

TEST(rare_dummies_do_no_harm_to_the_gate)
{
    planted data = two_distant_regimes(4, 4000);
    matrix dummies = zeros(4000, 3);
    FOR_CELLS (dummies, row, j)
        *at(dummies, row, j) = row % 2 == 0 && row / 2 % 50 == j;
    matrix x = side_by_side(data.x, dummies);
    for (int i = 0; i < COUNT(objectives); i++) {
        describe("%s", objectives[i]);
        set_text("objective", objectives[i]);
        double plain = r2_on(data, local_regression((planted){.x = rows_of(data.x, 0, 2000),
                                                              .y = rows_of(data.y, 0, 2000)}));
        const ica_model *model =
            local_regression((planted){.x = rows_of(x, 0, 2000), .y = rows_of(data.y, 0, 2000)});
        assert_at_least(r2_on((planted){.x = x, .y = data.y}, model), plain - 0.005);
    }
}

TEST(a_cluster_of_far_smaller_values_keeps_its_slopes)
{
    static const double slopes[2][3] = {{-2, 0, 1}, {0.01, 0.02, 0}};
    generator random = {5};
    planted data = {.x = plus(random_normals(&random, 2000, 3), filled(1, 1, 10)),
                    .y = scaled(random_normals(&random, 2000, 1), 0.1)};
    for (int64_t row = 0; row < 2000; row++) {
        int large = row % 3 > 0;
        matrix x = rows_of(data.x, row, 1);
        assign(x, scaled(x, large ? 100 : 1));
        *at(data.y, row, 0) += sum_of(times(x, ica_rows_f64(slopes[large], 1, 3)));
    }
    for (int i = 0; i < COUNT(objectives); i++) {
        describe("%s", objectives[i]);
        set_text("objective", objectives[i]);
        assert_matrix_near(array_of(local_regression(data), 1, "coefficients"),
                           ica_rows_f64(slopes[0], 1, 3), 0.02);
    }
}

TEST(plain_groups_are_found_from_every_seed)
{
    for (int seed = 0; seed < 6; seed++) {
        describe("seed %d", seed);
        planted data = parted_groups(seed, 1200, 4 + seed % 2);
        set_int("clusters", data.labels.cols);

        const ica_model *model = local_regression(data);
        assert_flags(model, 0);
        assert_at_least(accuracy(memberships_of(model, data.x, data.y), data.labels, nullptr),
                        0.99);
    }
}

TEST(the_other_objectives_end_no_worse_than_from_the_true_groups)
{
    for (int seed = 0; seed < 4; seed++) {
        planted data = parted_groups(seed, 600, 4);
        set_text("objective", objectives[1 + seed % 2]);
        set_int("clusters", 4);
        double found = value_of(local_regression(data), 0, "objective");
        set_matrix("initial_memberships", data.labels);
        double from_truth = value_of(local_regression(data), 0, "objective");
        assert_at_most(found, from_truth + 1e-6 * fabs(from_truth));
    }
}

TEST(regimes_that_x_cannot_see_are_found_and_not_flagged)
{
    planted data = two_regimes(6, 1000), fresh = two_regimes(7, 4000);
    const ica_model *model = local_regression(data);
    assert_flags(model, 0);
    assert_at_least(accuracy(memberships_of(model, fresh.x, fresh.y), fresh.labels, nullptr), 0.96);
    assert_at_least(r2_on(fresh, model),
                    r2_on(fresh, project(ica_rpca, data_of(data.x, data.y, NONE))) - 0.02);
}

TEST(clusters_are_compared_with_a_regression_of_as_many_components)
{
    generator random = {13};
    planted data = {.x = random_columns(&random, 1200, "UUUU"),
                    .y = scaled(random_normals(&random, 1200, 2), 0.1)};
    for (int64_t row = 0; row < 1200; row++) {
        bool apart = row % 3 == 0;
        matrix x = rows_of(data.x, row, 1), y = rows_of(data.y, row, 1);
        assign(y, plus(y, scaled(columns_of(x, apart ? 0 : 2, 2), apart ? 1 : -1)));
        assign(x, plus(x, filled(1, 1, 6 * apart)));
    }
    set_int("components", 1);
    const ica_model *model = local_regression(data);
    bool beats = r2_on(data, model) > r2_on(data, project(ica_rpca, data_of(data.x, data.y, NONE)));
    assert_true(beats && r2_on(data, model) < 0.6);
    assert_flags(model, 0);
}

TEST(one_law_is_flagged_and_not_split_into_biased_parts)
{
    for (int seed = 0; seed < 3; seed++) {
        const ica_model *model = local_regression(one_law(seed, 3000));
        assert_true(ica_model_flags(model) & ICA_FLAG_ONE_CLUSTER_FITS);
        assert_near(*at(array_of(model, 0, "coefficients"), 0, 0), 0.7, 0.12);
    }
}

/* Skewed noise gives two clusters far more evidence than one. */
TEST(clusters_that_do_not_predict_better_are_flagged_under_every_objective)
{
    generator random = {8};
    planted data = one_law(8, 1500);
    data.y = plus(columns_of(data.x, 0, 1), mapped(random_normals(&random, 1500, 1), exp));
    for (int i = 0; i < COUNT(objectives); i++) {
        describe("%s", objectives[i]);
        set_text("objective", objectives[i]);
        assert_true(ica_model_flags(local_regression(data)) & ICA_FLAG_ONE_CLUSTER_FITS);
    }
}

/* Each level of the criterion is a cluster with no noise, and with slopes far from the global ones.
 */
TEST(the_levels_of_a_rating_are_not_regimes)
{
    planted data = one_law(12, 1500);
    FOR_CELLS (data.y, row, k)
        *at(data.y, row, k) = fmax(-1, fmin(1, round(*at(data.y, row, k))));
    set_int("clusters", 3);
    assert_true(ica_model_flags(local_regression(data)) & ICA_FLAG_ONE_CLUSTER_FITS);
}

TEST(a_cluster_with_too_few_rows_takes_the_global_slopes)
{
    planted data = one_law(9, 400);
    assign(rows_of(data.y, 0, 3), plus(rows_of(data.y, 0, 3), filled(1, 1, 12)));
    matrix start = side_by_side(filled(400, 1, 1), zeros(400, 1));
    assign(rows_of(start, 0, 3), side_by_side(zeros(3, 1), filled(3, 1, 1)));
    set_matrix("initial_memberships", start);
    const ica_model *model = local_regression(data);
    assert_true((int)value_of(model, 1, "flags") & ICA_FLAG_DEGENERATE_CLUSTER);
    assert_matrix_near(
        array_of(model, 1, "coefficients"),
        array_of(project(ica_rpca, data_of(data.x, data.y, NONE)), 0, "coefficients"), 1e-4);
}

TEST(a_partition_that_one_start_finds_is_flagged_until_more_starts_confirm_it)
{
    generator random = {10};
    planted data = {.x = random_normals(&random, 600, 3),
                    .y = scaled(random_normals(&random, 600, 2), 0.1),
                    .labels = zeros(600, 5)};
    matrix slopes = random_normals(&random, 15, 2);
    for (int64_t row = 0; row < 600; row++) {
        matrix y = rows_of(data.y, row, 1);
        assign(y, plus(y, product(rows_of(data.x, row, 1), rows_of(slopes, 3 * (row % 5), 3))));
        *at(data.labels, row, row % 5) = 1;
    }
    int flagged = 0;
    for (int seed = 0; seed < 6; seed++) {
        set_int("seed", seed);
        set_options("clusters=5 cluster_restarts=2");
        if (!(ica_model_flags(local_regression(data)) & ICA_FLAG_STARTS_DISAGREE) || flagged++ > 0)
            continue;
        set_int("cluster_restarts", 20);
        const ica_model *model = local_regression(data);
        assert_flags(model, 0);
        assert_at_least(accuracy(memberships_of(model, data.x, data.y), data.labels, nullptr), 0.9);
    }
    assert_at_least(flagged, 1);
}

TEST(the_unit_of_the_weights_changes_no_flag)
{
    generator random = {11};
    planted data = one_law(11, 300);
    matrix weights = random_counts(&random, 300, 500, 3000);
    uint32_t flags =
        ica_model_flags(project(ica_local_rpca, data_of(data.x, data.y, scaled(weights, 1e-3))));
    assert_true(flags & ICA_FLAG_ONE_CLUSTER_FITS);
    assert_flags(project(ica_local_rpca, data_of(data.x, data.y, weights)), flags);
    set_text("clusters", "choose");
    assert_int_equal(ica_model_clusters(project(ica_local_rpca, data_of(data.x, data.y, weights))),
                     1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_criteria_decide_the_clusters),
        LISTED(a_parameter_of_the_paper_selects_its_objective),
        LISTED(memberships_are_the_posterior_of_a_mixture_of_regressions),
        LISTED(every_objective_gets_a_logistic_gate_with_a_gaussian_prior),
        LISTED(the_gate_reaches_its_optimum_among_many_clusters_with_or_without_memory),
        LISTED(rare_dummies_do_no_harm_to_the_gate),
        LISTED(a_cluster_of_far_smaller_values_keeps_its_slopes),
        LISTED(plain_groups_are_found_from_every_seed),
        LISTED(the_other_objectives_end_no_worse_than_from_the_true_groups),
        LISTED(regimes_that_x_cannot_see_are_found_and_not_flagged),
        LISTED(clusters_are_compared_with_a_regression_of_as_many_components),
        LISTED(one_law_is_flagged_and_not_split_into_biased_parts),
        LISTED(clusters_that_do_not_predict_better_are_flagged_under_every_objective),
        LISTED(the_levels_of_a_rating_are_not_regimes),
        LISTED(a_cluster_with_too_few_rows_takes_the_global_slopes),
        LISTED(a_partition_that_one_start_finds_is_flagged_until_more_starts_confirm_it),
        LISTED(the_unit_of_the_weights_changes_no_flag),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
