#include "support.h"

#define assert_raised(model, flag) assert_flags(model, ica_model_flags(model) | (flag))
#define assert_not_raised(model, flag) assert_flags(model, ica_model_flags(model) & ~(flag))

static const ica_model *fcv(matrix x)
{
    return project(ica_fcv, data_of(x, NONE, NONE));
}

TEST(ordinary_data_raises_no_flag)
{
    FOR_RECIPES (plan) {
        for (int seed = 0; seed < 4 && !strstr(plan->name, "cut short"); seed++) {
            describe("%s, seed %d", plan->name, seed);
            planted data = plan->plant(seed, 2000);
            assert_flags(follow(plan, data_of(data.x, data.y, NONE)), 0);
        }
    }
}

TEST(every_iteration_that_is_cut_short_says_so)
{
    FOR_RECIPES (plan) {
        planted data = plan->plant(1, 600);
        /* Of many starts, one from k-means may already be the answer. */
        set_options(
            "max_iter=1 oja_max_iter=1 cluster_max_iter=1 cluster_tol=1e-14 cluster_restarts=1");
        const ica_model *model = follow(plan, data_of(data.x, data.y, NONE));
        if (plan->rotation || ica_model_clusters(model) > 1 || strstr(plan->options, "oja"))
            assert_raised(model, ICA_FLAG_NOT_CONVERGED);
        else
            assert_flags(model, 0);
    }
}

TEST(fewer_components_is_raised_only_if_more_were_asked_for)
{
    matrix x = tall_mixture(1, 1000, "LLL", 5).x;
    assert_flags(fast_ica(x), 0);
    set_int("components", 3);
    assert_flags(fast_ica(x), 0);
    set_int("components", 4);
    assert_flags(fast_ica(x), ICA_FLAG_FEWER_COMPONENTS);
}

TEST(few_rows_counts_the_rows_that_carry_the_weight)
{
    matrix x = mixture(2, 1000, "BBBB").x;
    assert_raised(fast_ica(rows_of(x, 0, 30)), ICA_FLAG_FEW_ROWS);
    assert_not_raised(fast_ica(rows_of(x, 0, 100)), ICA_FLAG_FEW_ROWS);

    matrix nearly_masked = stacked(filled(30, 1, 1), filled(970, 1, 1e-9));
    assert_raised(rotate(ica_fastica, data_of(x, NONE, nearly_masked), NULL), ICA_FLAG_FEW_ROWS);
    assert_flags(rotate(ica_fastica, data_of(x, NONE, filled(1000, 1, 1e-3)), NULL), 0);
}

TEST(two_gaussian_sources_are_named_and_one_is_harmless)
{
    static const rotation_fn rotations[] = {ica_fastica, ica_infomax, ica_nonlinear_pca};
    for (int seed = 0; seed < 12; seed++) {
        describe("seed %d", seed);
        rotation_fn stage = rotations[seed % COUNT(rotations)];
        assert_flags(rotate(stage, data_of(mixture(seed, 3000, "LUG").x, NONE, NONE), NULL), 0);

        planted data = mixture(seed, 3000, "LUGG");
        const ica_model *model = rotate(stage, data_of(data.x, NONE, NONE), NULL);
        assert_raised(model, ICA_FLAG_GAUSSIAN);
        matrix gaussian_share = squared_lengths(
            correlation(sources_of(model, 0, data.x, NONE), columns_of(data.sources, 2, 2), NONE));
        assert_matrix_near(array_of(model, 0, "gaussian_like"),
                           transposed(mapped(gaussian_share, round)), 0);
    }
}

TEST(all_gaussian_sources_are_flagged_at_any_size)
{
    static const char kinds[] = "GGGGGGGGGGGGGGGGGGGGGGGG";
    static const struct {
        int rows, sources;
    } sizes[] = {{100, 2}, {300, 4}, {1000, 2}, {1000, 12}, {600, 24}, {30000, 3}};
    for (int i = 0; i < 4 * COUNT(sizes); i++) {
        describe("%d by %d, seed %d", sizes[i / 4].rows, sizes[i / 4].sources, i);
        matrix x = mixture(i, sizes[i / 4].rows, kinds + 24 - sizes[i / 4].sources).x;
        assert_raised(fast_ica(x), ICA_FLAG_GAUSSIAN);
    }
}

/* Gaussian noise of variance 1 that rings at this frequency, and fades by `memory` a row. */
static matrix ringing_noise(generator *random, int64_t rows, int64_t cols, double memory,
                            double radians)
{
    matrix noise = random_normals(random, rows, cols);
    for (int64_t row = 2; row < rows; row++)
        for (int64_t col = 0; col < cols; col++)
            *at(noise, row, col) += 2 * memory * cos(radians) * *at(noise, row - 1, col) -
                                    memory * memory * *at(noise, row - 2, col);
    return scaled(noise, 1 / sqrt(sum_of(squared_lengths(noise)) / (double)(rows * cols)));
}

TEST(slow_and_narrow_band_noise_is_gaussian_too)
{
    static const double frequencies[] = {0.01, 0.25, M_PI / 2, 2.5};
    for (int i = 0; i < 3 * COUNT(frequencies); i++) {
        describe("%g radians a row, seed %d", frequencies[i / 3], i);
        generator random = {i};
        matrix laplace = random_columns(&random, 12000, "LL");
        matrix noise = ringing_noise(&random, 12000, 3, 0.98, frequencies[i / 3]);
        matrix x = product(side_by_side(laplace, noise), random_mixing(&random, 5, 5));
        const ica_model *model = fast_ica(x);
        assert_raised(model, ICA_FLAG_GAUSSIAN);
        matrix laplace_share =
            squared_lengths(correlation(sources_of(model, 0, x, NONE), laplace, NONE));
        assert_matrix_near(plus(array_of(model, 0, "gaussian_like"), transposed(laplace_share)),
                           filled(1, 5, 1), 0.1);
    }
}

/* Lognormal sources that fade by 0.98 a row have only some tens of independent rows. */
TEST(among_slow_sources_the_flag_follows_the_real_error)
{
    int right = 0, wrong = 0;
    for (int seed = 0; seed < 16; seed++) {
        describe("seed %d", seed);
        generator random = {seed};
        matrix noise = random_normals(&random, 1500 + 500 * seed, 8);
        FOR_CELLS (noise, row, col)
            *at(noise, row, col) += row > 0 ? 0.98 * *at(noise, row - 1, col) : 0;
        matrix sources = mapped(scaled(zscores(noise, NONE), 0.6), exp);
        matrix x = product(sources, random_mixing(&random, 8, 8));
        const ica_model *model = fast_ica(x);
        double match = worst_match(sources_of(model, 0, x, NONE), sources);
        right += match > 0.95;
        wrong += match < 0.87;
        if (match > 0.95 || match < 0.87)
            assert_flags(model, match < 0.87 ? ICA_FLAG_GAUSSIAN : 0);
    }
    assert_at_least(right, 3);
    assert_at_least(wrong, 3);
}

TEST(slow_waves_are_not_noise)
{
    generator random = {1};
    matrix waves = scaled(random_normals(&random, 2000, 3), 0.2);
    for (int row = 0; row < 2000; row++) {
        *at(waves, row, 0) += sin(row / 125.0);
        *at(waves, row, 1) += copysign(1, sin(row / 83.0));
        *at(waves, row, 2) += row % 250 / 125.0;
    }
    assert_flags(fast_ica(product(waves, random_mixing(&random, 3, 3))), 0);
}

TEST(the_components_that_have_not_settled_are_named)
{
    planted data = mixture(9, 20000, "LLLL");
    assert_null(array_of(fast_ica(data.x), 0, "unsettled").data);
    const ica_data *rows = data_of(data.x, NONE, NONE);
    const ica_model *solved = fast_ica(data.x);
    matrix start = identity(4);
    *at(start, 0, 1) = 0.3;
    *at(start, 1, 0) = -0.3;
    set_matrix("initial_rotation", start);
    set_int("max_iter", 0);
    const ica_model *model = rotate(ica_fastica, rows, solved);
    matrix moved = columns_of(array_of(model, 0, "rotation"), 0, 2);
    assert_matrix_near(
        array_of(model, 0, ica_flag_array(ICA_FLAG_NOT_CONVERGED, ICA_SUBJECT_COMPONENTS)),
        transposed(squared_lengths(moved)), 1e-9);
}

TEST(one_row_that_makes_a_direction_is_flagged)
{
    matrix x = mixture(3, 2000, "LLU").x;
    *at(x, 1234, 1) = 1e3;
    assert_raised(fast_ica(x), ICA_FLAG_OUTLIERS);

    assert_raised(rotate(ica_fastica, data_of(x, NONE, filled(2000, 1, 30)), NULL),
                  ICA_FLAG_OUTLIERS);

    matrix weights = filled(2000, 1, 1);
    *at(weights, 1234, 0) = 1e-12;
    assert_flags(rotate(ica_fastica, data_of(x, NONE, weights), NULL), 0);
}

TEST(a_cluster_too_small_for_its_fit_is_flagged_and_not_rotated)
{
    planted data = two_distant_regimes(4, 300);
    matrix start = side_by_side(filled(300, 1, 1), zeros(300, 1));
    for (int row = 0; row < 3; row++) {
        assign(rows_of(data.x, row, 1), plus(rows_of(data.x, row, 1), filled(1, 1, 100)));
        *at(start, row, 0) = 0;
        *at(start, row, 1) = 1;
    }
    const ica_data *rows = data_of(data.x, data.y, NONE);
    set_matrix("initial_memberships", start);
    set_text("objective", "paper");
    const ica_model *model = rotate(ica_fastica, rows, project(ica_local_rpca, rows));
    assert_false((int)value_of(model, 0, "flags") & ICA_FLAG_DEGENERATE_CLUSTER);
    assert_true((int)value_of(model, 1, "flags") & ICA_FLAG_DEGENERATE_CLUSTER);
}

TEST(an_empty_cluster_is_flagged_and_holds_no_nan)
{
    matrix x = three_planes(5, 300).x;
    set_matrix("initial_memberships", side_by_side(filled(300, 1, 1), zeros(300, 1)));
    set_int("cluster_max_iter", 0);
    const ica_model *model = rotate(ica_fastica, data_of(x, NONE, NONE), fcv(x));
    assert_raised(model, ICA_FLAG_DEGENERATE_CLUSTER);
    for (int64_t i = 0; ica_array_at(i); i++)
        assert_at_most(max_abs(array_of(model, 1, ica_array_at(i)->name)), 1e6);
}

TEST(clusters_that_coincide_are_flagged)
{
    matrix x = three_blobs(6, 300).x;
    set_options("clusters=3 components=0 fuzziness=5");
    assert_flags(fcv(x), 0);
    set_real("fuzziness", 500);
    assert_raised(fcv(x), ICA_FLAG_MERGED_CLUSTERS);
}

TEST(splitting_one_population_is_flagged)
{
    generator random = {7};
    planted data = tall_mixture(7, 600, "GG", 5);
    data.x = plus(data.x, scaled(random_normals(&random, 600, 5), 0.1));
    assert_raised(fcv(data.x), ICA_FLAG_ONE_CLUSTER_FITS);

    planted shops = supermarkets(1);
    const ica_data *days = data_of(shops.x, shops.y, NONE);
    set_text("objective", "residual");
    assert_raised(project(ica_local_rpca, days), ICA_FLAG_ONE_CLUSTER_FITS);
    set_int("clusters", 1);
    assert_flags(project(ica_local_rpca, days), 0);
}

TEST(the_components_that_a_forced_nonlinearity_does_not_suit_are_named)
{
    static const rotation_fn rotations[] = {ica_infomax, ica_nonlinear_pca};
    matrix x = mixture(8, 3000, "LLUU").x;
    set_options("extended=off nonlinearity=super");
    for (int i = 0; i < COUNT(rotations); i++) {
        const ica_model *model = rotate(rotations[i], data_of(x, NONE, NONE), NULL);
        assert_raised(model, ICA_FLAG_UNSUITED_NONLINEARITY);
        matrix kurtosis = array_of(model, 0, "kurtosis");
        matrix unsuited = array_of(model, 0, "unsuited");
        FOR_CELLS (kurtosis, row, n)
            assert_near(*at(unsuited, row, n), *at(kurtosis, row, n) < 0, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(ordinary_data_raises_no_flag),
        LISTED(every_iteration_that_is_cut_short_says_so),
        LISTED(fewer_components_is_raised_only_if_more_were_asked_for),
        LISTED(few_rows_counts_the_rows_that_carry_the_weight),
        LISTED(two_gaussian_sources_are_named_and_one_is_harmless),
        LISTED(all_gaussian_sources_are_flagged_at_any_size),
        LISTED(slow_and_narrow_band_noise_is_gaussian_too),
        LISTED(among_slow_sources_the_flag_follows_the_real_error),
        LISTED(slow_waves_are_not_noise),
        LISTED(the_components_that_have_not_settled_are_named),
        LISTED(one_row_that_makes_a_direction_is_flagged),
        LISTED(a_cluster_too_small_for_its_fit_is_flagged_and_not_rotated),
        LISTED(an_empty_cluster_is_flagged_and_holds_no_nan),
        LISTED(clusters_that_coincide_are_flagged),
        LISTED(splitting_one_population_is_flagged),
        LISTED(the_components_that_a_forced_nonlinearity_does_not_suit_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
