#include "support.h"

static const char *const algorithms[] = {"auto", "symmetric", "deflation"};

TEST(every_algorithm_and_contrast_unmixes_both_kinds_of_tail)
{
    planted data = mixture(1, 4000, "LULUB");
    for (int i = 0; i < COUNT(algorithms) * CONTRASTS; i++) {
        describe("%s, %s", algorithms[i / CONTRASTS], contrasts[i % CONTRASTS].name);
        set_text("algorithm", algorithms[i / CONTRASTS]);
        set_text("contrast", contrasts[i % CONTRASTS].name);
        const ica_model *model = fast_ica(data.x);
        assert_flags(model, 0);
        assert_at_most(unmixing_error(model, 0, data.mixing), 0.05);
    }
}

TEST(the_residual_is_under_the_tolerance_when_computed_outside)
{
    static const double tolerances[] = {1e-3, 1e-5, 1e-7, 1e-11};
    generator random = {2};
    matrix x = mixture(2, 3000, "LULULL").x;
    matrix weights = mapped(random_normals(&random, x.rows, 1), fabs);

    for (int i = 0; i < 2 * CONTRASTS * COUNT(tolerances); i++) {
        const contrast *measure = &contrasts[i / 2 % CONTRASTS];
        double tolerance = tolerances[i / 2 / CONTRASTS];
        describe("%s, %s, to %g", algorithms[i % 2], measure->name, tolerance);
        set_text("algorithm", algorithms[i % 2]);
        set_text("contrast", measure->name);
        set_real("tol", tolerance);
        const ica_model *model = rotate(ica_fastica, data_of(x, NONE, weights), NULL);
        double residual = fastica_residual(sources_of(model, 0, x, NONE), weights, measure);
        assert_flags(model, 0);
        assert_at_most(residual, tolerance);
        assert_near(value_of(model, 0, "residual"), residual, tolerance / 4);
    }
}

TEST(auto_reaches_the_answer_of_symmetric)
{
    for (int seed = 0; seed < 4; seed++) {
        matrix x = mixture(seed, 1500, "LLULU").x;
        set_options("algorithm=symmetric tol=1e-10");
        const ica_model *expected = fast_ica(x);
        set_text("algorithm", "auto");
        assert_model_near(fast_ica(x), expected, 1e-7);
    }
}

/* The paper's iteration in plain loops: one vector at a time, from the rows of `start`. */
static matrix deflate(matrix z, matrix start)
{
    matrix found = copy_of(transposed(start));
    for (int64_t n = 0; n < z.cols; n++) {
        matrix so_far = columns_of(found, 0, n + 1);
        matrix w = columns_of(found, n, 1);
        assign(so_far, orthonormalized(so_far));
        for (int step = 0; step < 40 && n + 1 < z.cols; step++) {
            matrix cubes = mapped(product(z, w), contrasts[KURTOSIS].score);
            assign(w, minus(covariance(z, cubes, NONE), scaled(w, 3)));
            assign(so_far, orthonormalized(so_far));
        }
    }
    return transposed(found);
}

TEST(deflation_is_the_papers_iteration)
{
    generator random = {3};
    matrix x = mixture(3, 1000, "LULU").x;
    const ica_data *data = data_of(x, NONE, NONE);
    const ica_model *white = project(ica_whiten, data);
    matrix start = random_rotation(&random, 4);

    set_options("algorithm=deflation contrast=kurtosis tol=1e-11");
    set_matrix("initial_rotation", start);
    matrix expected = deflate(sources_of(white, 0, x, NONE), start);
    matrix mixing = product(array_of(white, 0, "mixing"), transposed(expected));
    assert_at_most(unmixing_error(rotate(ica_fastica, data, white), 0, mixing), 1e-9);
}

static double steep_tanh(double y)
{
    return tanh(1.7 * y);
}

static double steep_tanh_slope(double y)
{
    return 1.7 * contrasts[LOGCOSH].derivative(1.7 * y);
}

TEST(logcosh_scale_changes_the_contrast)
{
    const contrast steep = {"", steep_tanh, steep_tanh_slope};
    matrix x = mixture(4, 1000, "LLU").x;
    set_options("logcosh_scale=1.7 tol=1e-9");
    matrix sources = sources_of(fast_ica(x), 0, x, NONE);
    assert_at_most(fastica_residual(sources, NONE, &steep), 1e-9);
    assert_at_least(fastica_residual(sources, NONE, &contrasts[LOGCOSH]), 1e-4);
}

TEST(a_limit_of_zero_evaluates_the_start_which_is_then_cleared)
{
    generator random = {5};
    planted mixed = mixture(5, 800, "LLL");
    const ica_data *data = data_of(mixed.x, NONE, NONE);
    const ica_model *white = project(ica_whiten, data);
    const ica_model *unguided = rotate(ica_fastica, data, white);
    matrix start = random_rotation(&random, 3);

    set_int("max_iter", 0);
    set_matrix("initial_rotation", start);
    const ica_model *model = rotate(ica_fastica, data, white);
    matrix mixing = product(array_of(white, 0, "mixing"), transposed(start));
    assert_at_most(unmixing_error(model, 0, mixing), 1e-12);
    assert_near(value_of(model, 0, "iterations"), 0, 0);

    set_text("max_iter", "auto");
    assert_same_model(rotate(ica_fastica, data, white), unguided);
}

TEST(a_tolerance_of_zero_runs_to_the_limit)
{
    matrix x = mixture(6, 500, "LLU").x;
    set_options("algorithm=symmetric tol=0 max_iter=37");
    assert_near(value_of(fast_ica(x), 0, "iterations"), 37, 0);
}

/* With two components the descent lands within float32's rounding in one step. */
TEST(a_tolerance_beyond_float32_is_reached_from_any_landing)
{
    for (int seed = 0; seed < 300; seed++) {
        describe("seed %d", seed);
        set_options("tol=1e-10");
        set_matrix("initial_rotation", identity(2));
        assert_at_most(value_of(fast_ica(mixture(seed, 600, "LL").x), 0, "residual"), 1e-10);
    }
}

/* Where a rule on the size of the step stops early and says nothing. */
TEST(cauchy_mixtures_never_converge_to_a_wrong_answer)
{
    for (int seed = 0; seed < 60; seed++) {
        describe("seed %d", seed);
        planted data = mixture(seed, 2000, "CCCC");
        const ica_model *model = fast_ica(data.x);
        assert_false(ica_model_flags(model) & ICA_FLAG_NOT_CONVERGED);
        /* Sources whose largest values fall in one row are not independent in the sample. */
        if (max_abs(minus(correlation(data.sources, data.sources, NONE), identity(4))) > 0.5)
            assert_flags(model, ICA_FLAG_DOMINANT_ROW);
        else
            assert_at_least(worst_match(sources_of(model, 0, data.x, NONE), data.sources), 0.98);
    }
}

/* Few rows of nearly Gaussian sources make the fixed-point iteration wander for ever. */
TEST(auto_converges_where_the_fixed_point_iteration_does_not)
{
    int wandered = 0;
    for (int seed = 0; seed < 20; seed++) {
        describe("seed %d", seed);
        matrix x = mixture(seed, 300, "GGGGGG").x;
        set_options("algorithm=symmetric max_iter=300");
        wandered += (ica_model_flags(fast_ica(x)) & ICA_FLAG_NOT_CONVERGED) != 0;
        reset_options();
        matrix sources = sources_of(fast_ica(x), 0, x, NONE);
        assert_at_most(fastica_residual(sources, NONE, &contrasts[LOGCOSH]), 1e-5);
    }
    assert_at_least(wandered, 5);
}

/* Random outputs of so many sources look Gaussian, and find them only a few at a time. */
TEST(many_sources_emerge_from_a_random_start)
{
    char kinds[57] = "";
    for (int n = 0; n < 56; n++)
        kinds[n] = "LU"[n % 2];
    planted data = mixture(1, 24000, kinds);
    const ica_model *model = fast_ica(data.x);
    matrix found = sources_of(model, 0, data.x, NONE);
    assert_flags(model, 0);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.01);
    assert_at_most(fastica_residual(found, NONE, &contrasts[LOGCOSH]), 1e-5);
}

TEST(one_component_has_nothing_to_rotate)
{
    matrix x = mixture(7, 200, "L").x;
    for (int i = 0; i < COUNT(algorithms); i++) {
        set_text("algorithm", algorithms[i]);
        const ica_model *model = fast_ica(x);
        assert_flags(model, 0);
        assert_matrix_near(sources_of(model, 0, x, NONE), zscores(x, NONE), 1e-12);
    }
}

TEST(fuzzy_fast_ica_is_fast_ica_weighted_by_the_memberships)
{
    matrix x = three_planes(8, 1200).x;
    const ica_data *data = data_of(x, NONE, NONE);
    set_options("clusters=3 tol=1e-10");
    const ica_model *local = project(ica_fcv, data);
    const ica_model *model = rotate(ica_fastica, data, local);
    matrix memberships = memberships_of(local, x, NONE);

    set_int("components", 2);
    for (int cluster = 0; cluster < 3; cluster++) {
        matrix weights = columns_of(memberships, cluster, 1);
        const ica_model *alone = rotate(ica_fastica, data_of(x, NONE, weights), NULL);
        assert_matrix_near(array_of(model, cluster, "unmixing"), array_of(alone, 0, "unmixing"),
                           1e-7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(every_algorithm_and_contrast_unmixes_both_kinds_of_tail),
        LISTED(the_residual_is_under_the_tolerance_when_computed_outside),
        LISTED(auto_reaches_the_answer_of_symmetric),
        LISTED(deflation_is_the_papers_iteration),
        LISTED(logcosh_scale_changes_the_contrast),
        LISTED(a_limit_of_zero_evaluates_the_start_which_is_then_cleared),
        LISTED(a_tolerance_of_zero_runs_to_the_limit),
        LISTED(a_tolerance_beyond_float32_is_reached_from_any_landing),
        LISTED(cauchy_mixtures_never_converge_to_a_wrong_answer),
        LISTED(auto_converges_where_the_fixed_point_iteration_does_not),
        LISTED(many_sources_emerge_from_a_random_start),
        LISTED(one_component_has_nothing_to_rotate),
        LISTED(fuzzy_fast_ica_is_fast_ica_weighted_by_the_memberships),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
