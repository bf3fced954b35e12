#include "support.h"

static const ica_model *rpca(matrix x, matrix y)
{
    return project(ica_rpca, data_of(x, y, NONE));
}

static matrix ridge_slopes(matrix x, matrix y, double penalty)
{
    return solve(plus(covariance(x, x, NONE), scaled(identity(x.cols), penalty)),
                 covariance(x, y, NONE));
}

/* Minus twice the log evidence of one standardized criterion. */
static double cost_of(matrix x, matrix y, double penalty)
{
    matrix values;
    eigenvectors(covariance(x, x, NONE), &values);
    double misfit = 1 - sum_of(times(ridge_slopes(x, y, penalty), covariance(x, y, NONE)));
    return (double)(x.rows - 1) * log(misfit) + sum_of(mapped(scaled(values, 1 / penalty), log1p));
}

/* In one cluster the penalty is found from a tridiagonal form, and globally from eigenvalues. */
TEST(each_criterion_takes_the_penalty_of_greatest_evidence)
{
    generator random = {1};
    matrix x = zscores(mixture(1, 60, "LULUGGLULUGGLULUGGLU").x, NONE);
    matrix y = zscores(plus(columns_of(x, 0, 2), times(random_normals(&random, 60, 2),
                                                       ica_rows_f64((double[]){0.05, 1}, 1, 2))),
                       NONE);
    set_int("clusters", 1);
    for (int local = 0; local < 2; local++) {
        const ica_model *model = project(local ? ica_local_rpca : ica_rpca, data_of(x, y, NONE));
        for (int k = 0; k < 2; k++) {
            matrix own = columns_of(y, k, 1);
            double penalty = *at(array_of(model, 0, "ridge"), 0, k);
            const double factors[] = {1e-3, 0.1, 0.99, 1.01, 10, 1e3};
            for (int i = 0; i < COUNT(factors); i++)
                assert_at_least(cost_of(x, own, factors[i] * penalty), cost_of(x, own, penalty));
            assert_matrix_near(transposed(rows_of(array_of(model, 0, "coefficients"), k, 1)),
                               ridge_slopes(x, own, penalty), 1e-10);
        }
    }
}

TEST(a_number_is_the_penalty_itself_in_every_cluster)
{
    planted data = two_distant_regimes(2, 300);
    matrix x = zscores(data.x, NONE), y = zscores(data.y, NONE);
    const double penalties[] = {0, 0.3};
    for (int i = 0; i < COUNT(penalties); i++) {
        set_real("ridge", penalties[i]);
        assert_matrix_near(transposed(array_of(rpca(x, y), 0, "coefficients")),
                           ridge_slopes(x, y, penalties[i]), 1e-10);
        const ica_model *model = project(ica_local_rpca, data_of(x, y, NONE));
        matrix u = columns_of(memberships_of(model, x, y), 1, 1);
        assert_matrix_near(transposed(array_of(model, 1, "coefficients")),
                           solve(plus(covariance(x, x, u), scaled(identity(4), penalties[i])),
                                 covariance(x, y, u)),
                           1e-9);
    }
}

TEST(many_collinear_columns_do_not_overfit)
{
    generator random = {3};
    matrix sources = random_columns(&random, 1200, "LLL");
    matrix x = plus(product(sources, random_normals(&random, 3, 100)),
                    scaled(random_normals(&random, 1200, 100), 0.01));
    matrix y = plus(columns_of(sources, 0, 2), random_normals(&random, 1200, 2));
    double errors[2];
    for (int plain = 0; plain < 2; plain++) {
        if (plain)
            set_int("ridge", 0);
        matrix misses = minus(predictions_of(rpca(rows_of(x, 0, 200), rows_of(y, 0, 200)), x), y);
        errors[plain] = sum_of(squared_lengths(rows_of(misses, 200, 1000))) / 2000;
    }
    assert_at_most(errors[0], 1.1);
    assert_at_least(errors[1], 1.6);
}

TEST(dependent_criteria_give_no_extra_component)
{
    planted data = two_distant_regimes(4, 200);
    matrix y = side_by_side(data.y, plus(columns_of(data.y, 0, 1), columns_of(data.y, 1, 1)));
    assert_int_equal(ica_model_components(rpca(data.x, y), 0), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(each_criterion_takes_the_penalty_of_greatest_evidence),
        LISTED(a_number_is_the_penalty_itself_in_every_cluster),
        LISTED(many_collinear_columns_do_not_overfit),
        LISTED(dependent_criteria_give_no_extra_component),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
