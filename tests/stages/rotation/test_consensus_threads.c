/* The consensus of many runs, the order that it chooses, and signs by skewness. */
#include "support.h"

static const ica_model *consensus(rotation_fn method, matrix x)
{
    set_options("consensus=on restarts=10");
    return rotate(method, data_of(x, NONE, NONE), nullptr);
}

TEST(every_method_keeps_the_sources_and_leaves_out_the_gaussian_directions)
{
    static const rotation_fn methods[] = {ica_fastica, ica_infomax, ica_jade, ica_nonlinear_pca};
    planted data = mixture(1, 3000, "LULGGGG");
    for (int i = 0; i < COUNT(methods); i++) {
        describe("method %d", i);
        const ica_model *model = consensus(methods[i], data.x);
        assert_int_equal(ica_model_components(model, 0), 3);
        matrix found = sources_of(model, 0, data.x, NONE);
        assert_at_least(worst_match(found, columns_of(data.sources, 0, 3)), 0.97);
        assert_matrix_near(array_of(model, 0, "recurrence"), filled(1, 3, 1), 0.21);
        assert_matrix_near(array_of(model, 0, "stability"), filled(1, 3, 1), 0.1);
        assert_matrix_near(product(array_of(model, 0, "unmixing"), array_of(model, 0, "mixing")),
                           identity(3), 1e-10);
        assert_flags(model, 0);
    }
}

TEST(sobi_keeps_gaussian_sources_and_leaves_out_white_noise)
{
    generator random = {2};
    matrix sources = autoregressive(2, 4000).sources;
    matrix x = product(side_by_side(sources, random_normals(&random, 4000, 4)),
                       random_mixing(&random, 7, 7));
    const ica_model *model = consensus(ica_sobi, x);
    assert_int_equal(ica_model_components(model, 0), 3);
    assert_at_least(worst_match(sources_of(model, 0, x, NONE), sources), 0.98);
}

TEST(in_pure_noise_nothing_recurs_and_the_model_still_applies)
{
    generator random = {3};
    for (int columns = 1; columns <= 16; columns *= 2) {
        describe("%d columns", columns);
        matrix x = random_normals(&random, 600, columns);
        const ica_model *model = consensus(ica_fastica, x);
        assert_flags(model, ICA_FLAG_NOTHING_RECURS);
        assert_int_equal(sources_of(model, 0, x, NONE).cols, 0);
    }
}

/* Twelve Gaussian columns that share one heavy-tailed size are no noise, yet they have no
 * axes of their own. */
TEST(a_heavy_tailed_subspace_without_axes_recurs_less_than_a_source)
{
    generator random = {4};
    matrix sizes = mapped(random_columns(&random, 1500, "L"), fabs);
    matrix source = random_columns(&random, 1500, "L");
    matrix x = side_by_side(source, times(random_normals(&random, 1500, 12), sizes));
    const ica_model *model = consensus(ica_fastica, x);
    matrix match = correlation(source, sources_of(model, 0, x, NONE), NONE);
    matrix stability = array_of(model, 0, "stability");
    assert_at_least(max_abs(match), 0.97);
    for (int64_t n = 0; n < match.cols; n++)
        assert_true((fabs(*at(match, 0, n)) > 0.9) == (*at(stability, 0, n) > 0.99));
}

TEST(runs_and_restarts_side_by_side_give_the_same_bits)
{
    const ica_data *data = data_of(mixture(5, 2500, "LULULULULULG").x, NONE, NONE);
    for (int i = 0; i < 4; i++) {
        rotation_fn method = i / 2 ? ica_infomax : ica_fastica;
        set_options("restarts=6 threads=1");
        set_int("consensus", i % 2);
        const ica_model *alone = rotate(method, data, nullptr);
        set_options("threads=3");
        assert_same_model(rotate(method, data, nullptr), alone);
    }
}

TEST(the_stable_order_is_the_first_that_holds_every_source)
{
    /* By variance: two Gaussian directions, five sources, and six of faint noise. */
    generator random = {6};
    matrix columns = random_columns(&random, 2000, "GGLULULGGGGGG"), sizes = zeros(1, 13);
    for (int i = 0; i < 13; i++)
        *at(sizes, 0, i) = i < 2 ? 10 : i < 7 ? 3 : 1;
    matrix x = product(times(columns, sizes), random_rotation(&random, 13));
    set_options("components=stable");
    const ica_data *data = data_of(x, NONE, NONE);
    const ica_model *model = rotate(ica_fastica, data, project(ica_whiten, data));
    assert_int_equal(ica_model_components(model, 0), 7);
    matrix curve = array_of(model, 0, "order_curve");
    assert_near(*at(curve, 0, curve.cols - 1), 13, 0);
    assert_near(*at(curve, 1, curve.cols - 1), 5, 0);
    assert_near(*at(curve, 1, 1), 0, 0);
    assert_int_equal(ica_model_components(consensus(ica_fastica, x), 0), 5);
}

TEST(a_masked_row_counts_for_nothing_whatever_it_holds)
{
    matrix x = autoregressive(7, 1500).x, weights = filled(1500, 1, 1);
    x = side_by_side(x, mixture(7, 1500, "LU").x);
    matrix spoiled = copy_of(x);
    for (int64_t row = 0; row < x.rows; row += 7) {
        *at(weights, row, 0) = 0;
        *at(spoiled, row, row % 5) = row % 2 ? NAN : 1e300;
    }
    set_options("consensus=on restarts=4");
    for (int i = 0; i < 2; i++) {
        rotation_fn method = i ? ica_sobi : ica_fastica;
        assert_model_near(rotate(method, data_of(spoiled, NONE, weights), nullptr),
                          rotate(method, data_of(x, NONE, weights), nullptr), 1e-9);
    }
}

TEST(a_consensus_takes_no_given_start)
{
    ica_model *model;
    set_options("consensus=on");
    set_matrix("initial_rotation", identity(2));
    assert_refused(
        ica_fastica(context(), data_of(mixture(7, 100, "LU").x, NONE, NONE), nullptr, &model),
        ICA_ERR_OPTION, "initial_rotation");
}

TEST(signs_by_skewness_point_each_long_tail_up_and_change_nothing_else)
{
    generator random = {8};
    matrix sources = mapped(random_columns(&random, 2000, "LLLLLL"), fabs);
    matrix x = product(sources, random_mixing(&random, 6, 6));
    const ica_model *plain = fast_ica(x);
    set_options("sign=skewness");
    const ica_model *model = fast_ica(x);
    matrix y = sources_of(model, 0, x, NONE);
    assert_matrix_near(mean_of(times(y, times(y, y)), NONE), filled(1, 6, 2), 0.6);
    matrix signs = diagonal_of(correlation(y, sources_of(plain, 0, x, NONE), NONE));
    assert_at_most(sum_of(signs), 5);
    assert_matrix_near(array_of(model, 0, "mixing"), times(array_of(plain, 0, "mixing"), signs),
                       1e-12);
    assert_matrix_near(product(array_of(model, 0, "rotation"), array_of(model, 0, "whitening")),
                       array_of(model, 0, "unmixing"), 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_method_keeps_the_sources_and_leaves_out_the_gaussian_directions),
        LISTED(sobi_keeps_gaussian_sources_and_leaves_out_white_noise),
        LISTED(in_pure_noise_nothing_recurs_and_the_model_still_applies),
        LISTED(a_heavy_tailed_subspace_without_axes_recurs_less_than_a_source),
        LISTED(runs_and_restarts_side_by_side_give_the_same_bits),
        LISTED(the_stable_order_is_the_first_that_holds_every_source),
        LISTED(a_masked_row_counts_for_nothing_whatever_it_holds),
        LISTED(a_consensus_takes_no_given_start),
        LISTED(signs_by_skewness_point_each_long_tail_up_and_change_nothing_else),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
