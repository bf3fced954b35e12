/* Whitening chooses the number of components from their variances. */
#include "support.h"

/* Sources of variance 1 to 9 in noise of variance 0.09. */
static matrix noisy(uint64_t seed, int64_t rows, int64_t order, int64_t columns)
{
    generator random = {seed};
    matrix signal = product(random_normals(&random, rows, order),
                            transposed(random_mixing(&random, columns, order)));
    return plus(signal, scaled(random_normals(&random, rows, columns), 0.3));
}

static const ica_model *whitened(matrix x)
{
    return project(ica_whiten, data_of(x, NONE, NONE));
}

TEST(the_evidence_finds_a_planted_order_in_tall_and_wide_tables)
{
    static const int shapes[][3] = {{2000, 1, 6}, {2000, 5, 20}, {500, 18, 20}, {60, 4, 150}};
    set_options("components=mle");
    for (int i = 0; i < COUNT(shapes); i++)
        for (uint64_t seed = 0; seed < 3; seed++) {
            describe("%d of %d x %d", shapes[i][1], shapes[i][0], shapes[i][2]);
            const ica_model *model =
                whitened(noisy(seed, shapes[i][0], shapes[i][1], shapes[i][2]));
            assert_int_equal(ica_model_components(model, 0), shapes[i][1]);
            assert_flags(model, 0);
        }
}

TEST(a_repeated_column_changes_little_and_a_noiseless_mixture_keeps_its_rank)
{
    set_options("components=mle");
    matrix x = noisy(1, 2000, 3, 12);
    assert_between(ica_model_components(whitened(side_by_side(x, columns_of(x, 0, 1))), 0), 3, 4);
    assert_int_equal(ica_model_components(whitened(tall_mixture(2, 500, "LLUU", 9).x), 0), 4);
    assert_int_equal(ica_model_components(whitened(columns_of(x, 0, 1)), 0), 1);
}

/* Minka's equation 30, term by term. */
static double evidence(matrix variances, int k, double n)
{
    int d = (int)variances.cols, m = d * k - k * (k + 1) / 2;
    const double *l = at(variances, 0, 0);
    double noise = sum_of(columns_of(variances, k, d - k)) / (d - k);
    double sum = -k * log(2) - n * (d - k) / 2 * log(noise) + (m + k) / 2.0 * log(2 * M_PI) -
                 k / 2.0 * log(n);
    for (int i = 0; i < k; i++) {
        sum += lgamma((d - i) / 2.0) - (d - i) / 2.0 * log(M_PI) - n / 2 * log(l[i]);
        for (int j = i + 1; j < d; j++)
            sum -= log(n * (l[i] - l[j]) * (1 / (j < k ? l[j] : noise) - 1 / l[i])) / 2;
    }
    return sum;
}

TEST(the_curve_is_minkas_evidence_for_variances_that_average_1)
{
    matrix x = noisy(3, 300, 3, 8), variances;
    eigenvectors(covariance(x, x, NONE), &variances);
    variances = scaled(variances, 8 / sum_of(variances));
    set_options("components=mle");
    matrix curve = array_of(whitened(x), 0, "order_curve");
    assert_int_equal(curve.cols, 7);
    for (int k = 1; k < 8; k++) {
        assert_near(*at(curve, 0, k - 1), k, 0);
        assert_near(*at(curve, 1, k - 1), evidence(variances, k, 300), 1e-8);
    }
}

TEST(a_share_keeps_the_fewest_components_that_hold_it)
{
    matrix x = noisy(4, 1000, 4, 10);
    matrix shares = array_of(whitened(x), 0, "explained_variance");
    for (int percent = 9; percent < 100; percent += 15) {
        set_real("components", percent / 100.0);
        const ica_model *model = whitened(x);
        int64_t count = ica_model_components(model, 0);
        assert_at_least(sum_of(columns_of(shares, 0, count)), percent / 100.0);
        assert_at_most(sum_of(columns_of(shares, 0, count - 1)), percent / 100.0);
        assert_near(*at(array_of(model, 0, "order_curve"), 1, count - 1),
                    sum_of(columns_of(shares, 0, count)), 1e-12);
    }
}

TEST(a_share_is_read_back_and_recorded_as_a_fraction)
{
    double real;
    set_real("components", 0.95);
    assert_ok(ica_get_real(context(), "components", &real));
    assert_near(real, 0.95, 0);
    assert_refused(ica_get_int(context(), "components", &(int64_t){}), ICA_ERR_OPTION, "integer");
    assert_string_equal(ica_model_setting_at(whitened(noisy(5, 100, 2, 4)), 0)->value, "0.95");
    assert_refused(ica_set_real(context(), "components", 1.5), ICA_ERR_OPTION, "a share");
}

TEST(other_projections_refuse_to_choose)
{
    const ica_data *data = data_of(noisy(6, 100, 2, 4), NONE, NONE);
    ica_model *model;
    set_options("components=mle");
    assert_refused(ica_fcv(context(), data, &model), ICA_ERR_OPTION, "only whitening");
    set_real("components", 0.5);
    assert_refused(ica_fcv(context(), data, &model), ICA_ERR_OPTION, "only whitening");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_evidence_finds_a_planted_order_in_tall_and_wide_tables),
        LISTED(a_repeated_column_changes_little_and_a_noiseless_mixture_keeps_its_rank),
        LISTED(the_curve_is_minkas_evidence_for_variances_that_average_1),
        LISTED(a_share_keeps_the_fewest_components_that_hold_it),
        LISTED(a_share_is_read_back_and_recorded_as_a_fraction),
        LISTED(other_projections_refuse_to_choose),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
