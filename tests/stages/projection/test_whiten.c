#include "support.h"

static const ica_model *whiten(matrix x)
{
    return project(ica_whiten, data_of(x, NONE, NONE));
}

static void assert_white(const ica_model *model, matrix x, double tolerance)
{
    matrix z = sources_of(model, 0, x, NONE);
    assert_matrix_near(covariance(z, z, NONE), identity(z.cols), tolerance);
}

TEST(components_are_the_eigenvectors_of_the_covariance)
{
    matrix x = plus(mixture(1, 700, "LUGLUGL").x, filled(1, 1, 40));
    matrix variances;
    matrix axes = eigenvectors(covariance(x, x, NONE), &variances);
    const ica_model *model = whiten(x);

    assert_white(model, x, 1e-12);
    matrix deviations = mapped(variances, sqrt);
    assert_matrix_near(array_of(model, 0, "deviations"), deviations, 1e-12);
    assert_matrix_near(array_of(model, 0, "explained_variance"),
                       scaled(variances, 1 / sum_of(variances)), 1e-12);
    assert_matrix_near(mapped(array_of(model, 0, "mixing"), fabs),
                       mapped(times(axes, deviations), fabs), 1e-10);
}

TEST(fewer_components_are_the_leading_ones)
{
    matrix x = mixture(2, 300, "GGGGG").x;
    matrix all = array_of(whiten(x), 0, "unmixing");
    set_int("components", 2);
    const ica_model *model = whiten(x);
    assert_matrix_near(array_of(model, 0, "unmixing"), rows_of(all, 0, 2), 1e-12);
    assert_near(value_of(model, 0, "rank"), 5, 0);
}

TEST(standardizing_equals_whitening_the_zscores)
{
    static const double units[] = {1e-6, 1, 300, 7e8};
    matrix x = times(mixture(3, 300, "LLUU").x, ica_rows_f64(units, 1, 4));
    matrix z = zscores(x, NONE);
    set_int("components", 2);
    matrix expected = sources_of(whiten(z), 0, z, NONE);
    set_text("standardize", "on");
    const ica_model *model = whiten(x);
    assert_matrix_near(mapped(sources_of(model, 0, x, NONE), fabs), mapped(expected, fabs), 1e-10);
    assert_matrix_near(over(array_of(model, 0, "scale"), deviation_of(x, NONE)), filled(1, 4, 1),
                       1e-12);
}

TEST(stays_white_up_to_the_rank_cut)
{
    generator random = {4};
    for (int digits = 1; digits <= 5; digits++) {
        describe("condition number 1e%d", digits);
        matrix x = random_normals(&random, 500, 6);
        FOR_CELLS (x, i, j)
            *at(x, i, j) *= pow(10, -digits * (double)j / 5);
        x = product(x, random_rotation(&random, 6));
        const ica_model *model = whiten(x);
        assert_int_equal(ica_model_components(model, 0), 6);
        assert_white(model, x, 1e-9);
    }
}

TEST(rank_tol_moves_the_cut)
{
    generator random = {5};
    matrix x = plus(tall_mixture(5, 400, "LL", 4).x, scaled(random_normals(&random, 400, 4), 1e-4));
    assert_near(value_of(whiten(x), 0, "rank"), 4, 0);
    set_real("rank_tol", 1e-2);
    assert_near(value_of(whiten(x), 0, "rank"), 2, 0);
}

TEST(zca_is_the_inverse_root_of_the_covariance)
{
    matrix x = mixture(6, 300, "LULU").x;
    matrix variances;
    matrix axes = eigenvectors(covariance(x, x, NONE), &variances);
    set_text("whitening", "zca");
    assert_matrix_near(array_of(whiten(x), 0, "unmixing"),
                       product(over(axes, mapped(variances, sqrt)), transposed(axes)), 1e-12);
}

/* The sine of about the largest angle between the row spaces of two unmixing matrices. */
static double subspace_gap(const ica_model *model, const ica_model *expected)
{
    matrix found = orthonormalized(transposed(array_of(model, 0, "unmixing")));
    matrix wanted = orthonormalized(transposed(array_of(expected, 0, "unmixing")));
    matrix outside = minus(found, product(wanted, product(transposed(wanted), found)));
    return sqrt(max_abs(squared_lengths(transposed(outside))));
}

TEST(ojas_rule_finds_the_principal_subspace_in_any_units)
{
    static const double units[] = {1, 1e-150, 1e150};
    for (int i = 0; i < COUNT(units); i++) {
        describe("unit %g", units[i]);
        matrix x = scaled(cleaner_brands(1).x, units[i]);
        reset_options();
        set_int("components", 6);
        const ica_model *exact = whiten(x);

        set_options("whitening=oja oja_tol=1e-9");
        const ica_model *batch = whiten(x);
        assert_flags(batch, 0);
        assert_at_most(subspace_gap(batch, exact), 1e-7);
        assert_white(batch, x, 1e-12);

        set_text("online", "on");
        const ica_model *online = whiten(x);
        assert_between(subspace_gap(online, exact), 1e-6, 0.05);
        assert_white(online, x, 1e-12);
    }
}

TEST(ojas_rule_does_not_claim_faint_directions_that_it_has_not_found)
{
    static const double deviations[] = {1e5, 3, 1, 0.5, 0.1};
    generator random = {8};
    matrix x = times(random_normals(&random, 1000, 5), ica_rows_f64(deviations, 1, 5));
    set_int("components", 2);
    const ica_model *exact = whiten(x);
    for (int online = 0; online < 2; online++) {
        set_text("whitening", "oja");
        set_int("online", online);
        const ica_model *model = whiten(x);
        if (subspace_gap(model, exact) > 0.05)
            assert_flags(model, ICA_FLAG_NOT_CONVERGED);
    }
}

TEST(fuzzy_kurtosis_is_the_weighted_fourth_moment)
{
    generator random = {7};
    matrix values = plus(random_columns(&random, 333, "LUGB"), filled(1, 1, 1e3));
    matrix weights = mapped(random_normals(&random, 333, 1), fabs);
    matrix expected = side_by_side(kurtosis_of(values, weights), zeros(1, 1));
    values = side_by_side(values, filled(333, 1, 0.1));

    static const double units[] = {1, 1e-160, 1e160};
    for (int i = 0; i < COUNT(units); i++) {
        matrix rescaled = scaled(values, units[i]);
        matrix kurtosis = zeros(1, 5);
        assert_ok(ica_fuzzy_kurtosis(context(), &rescaled, &weights, &kurtosis));
        assert_matrix_near(kurtosis, expected, 1e-10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(components_are_the_eigenvectors_of_the_covariance),
        LISTED(fewer_components_are_the_leading_ones),
        LISTED(standardizing_equals_whitening_the_zscores),
        LISTED(stays_white_up_to_the_rank_cut),
        LISTED(rank_tol_moves_the_cut),
        LISTED(zca_is_the_inverse_root_of_the_covariance),
        LISTED(ojas_rule_finds_the_principal_subspace_in_any_units),
        LISTED(ojas_rule_does_not_claim_faint_directions_that_it_has_not_found),
        LISTED(fuzzy_kurtosis_is_the_weighted_fourth_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
