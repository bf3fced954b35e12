/* The principal axes, on the paths that avoid the covariance's own eigenvectors. */
#include "support.h"

static const ica_model *whiten(matrix x)
{
    return project(ica_whiten, data_of(x, NONE, NONE));
}

/* Whitening again would hide a wrong rotation, but only the principal axes are orthogonal. */
TEST(axes_are_orthogonal_when_the_variances_span_more_than_a_gram_matrix_holds)
{
    static const double units[] = {1e-3, 1e3, 1, 30, 1e-2};
    matrix x = times(mixture(1, 400, "GGGGG").x, ica_rows_f64(units, 1, 5));
    const ica_model *model = whiten(x);
    matrix axes = over(array_of(model, 0, "mixing"), array_of(model, 0, "deviations"));
    assert_matrix_near(product(transposed(axes), axes), identity(5), 1e-8);
}

/* Repeating the rows changes no moment, and takes the fit from their Gram matrix to the
 * covariance. */
TEST(a_wide_table_has_the_eigenvalues_of_its_covariance)
{
    generator random = {2};
    matrix wide = random_normals(&random, 12, 40);
    matrix variances, tall = repeated_rows(wide, filled(12, 1, 10));
    eigenvectors(covariance(wide, wide, NONE), &variances);
    set_int("components", 3);
    assert_matrix_near(array_of(whiten(wide), 0, "deviations"),
                       mapped(columns_of(variances, 0, 3), sqrt), 1e-12);

    set_real("components", 0.8);
    assert_matrix_near(array_of(whiten(wide), 0, "order_curve"),
                       array_of(whiten(tall), 0, "order_curve"), 1e-12);
}

TEST(so_rank_tol_cuts_it_at_the_same_place)
{
    generator random = {3};
    matrix noise = scaled(random_normals(&random, 12, 40), 0.01), variances;
    matrix wide = zscores(plus(tall_mixture(3, 12, "GG", 40).x, noise), NONE);
    eigenvectors(covariance(wide, wide, NONE), &variances);
    double third = sqrt(*at(variances, 0, 2) / *at(variances, 0, 0));
    set_real("rank_tol", 0.999 * third);
    assert_near(value_of(whiten(wide), 0, "rank"), 3, 0);
    set_real("rank_tol", 1.001 * third);
    assert_near(value_of(whiten(wide), 0, "rank"), 2, 0);
}

/* The ridge is added to them, so here their size matters as well as their ratios. */
TEST(and_a_ridge_gives_it_the_same_slopes)
{
    generator random = {4};
    matrix x = random_normals(&random, 12, 40), y = random_normals(&random, 12, 1);
    matrix z = zscores(x, NONE);
    matrix slopes = solve(plus(covariance(z, z, NONE), identity(40)), covariance(z, y, NONE));
    set_real("ridge", 1);
    assert_matrix_near(array_of(project(ica_rpca, data_of(x, y, NONE)), 0, "coefficients"),
                       over(transposed(slopes), deviation_of(x, NONE)), 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(axes_are_orthogonal_when_the_variances_span_more_than_a_gram_matrix_holds),
        LISTED(a_wide_table_has_the_eigenvalues_of_its_covariance),
        LISTED(so_rank_tol_cuts_it_at_the_same_place),
        LISTED(and_a_ridge_gives_it_the_same_slopes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
