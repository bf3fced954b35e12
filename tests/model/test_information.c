/* Mutual information reduction, against values known in closed form. */
#include "support.h"

static double reduction(const ica_model *model, matrix x, matrix weights)
{
    double nats;
    assert_ok(
        ica_mutual_information_reduction(context(), model, 0, data_of(x, NONE, weights), &nats));
    return nats;
}

static const ica_model *whitened(matrix x)
{
    return project(ica_whiten, data_of(x, NONE, NONE));
}

TEST(whitening_removes_all_that_gaussian_columns_share_whatever_their_units)
{
    matrix x = mixture(1, 30000, "GGGG").x, values;
    eigenvectors(correlation(x, x, NONE), &values);
    double shared = -sum_of(mapped(values, log)) / 2;
    assert_near(reduction(whitened(x), x, NONE), shared, 0.005);
    assign(columns_of(x, 0, 1), scaled(columns_of(x, 0, 1), 1e-4));
    assert_near(reduction(whitened(x), x, NONE), shared, 0.005);
}

/* Their sum and difference are triangular, and each has 1/2 - log sqrt 2 more entropy. */
TEST(ica_removes_what_two_turned_uniform_sources_share)
{
    generator random = {2};
    matrix turn = filled(2, 2, 1);
    *at(turn, 1, 1) = -1;
    matrix x = product(random_columns(&random, 200000, "UU"), turn);
    assert_near(reduction(fast_ica(x), x, NONE), 1 - log(2), 0.02);
}

TEST(masked_rows_and_constant_columns_change_nothing)
{
    matrix x = mixture(3, 2000, "LLU").x;
    const ica_model *model = fast_ica(x);
    double expected = reduction(model, x, NONE);
    matrix weights = stacked(filled(2000, 1, 2), zeros(50, 1));
    assert_near(reduction(model, stacked(x, filled(50, 3, 1e9)), weights), expected, 1e-9);
    x = side_by_side(x, filled(2000, 1, 7));
    assert_near(reduction(fast_ica(x), x, NONE), expected, 2e-3);
}

TEST(faults_that_the_fit_left_out_do_not_count)
{
    matrix x = mixture(5, 3000, "LLU").x, faulty = stacked(x, filled(3, 3, -99999));
    const ica_model *model = fast_ica(faulty);
    assert_near(reduction(model, faulty, NONE), reduction(model, x, NONE), 1e-9);
}

TEST(what_has_no_entropy_is_refused)
{
    const ica_model *model = fast_ica(mixture(4, 500, "LL").x);
    const ica_data *flat = data_of(filled(20, 2, 1), NONE, NONE);
    double nats;
    assert_refused(ica_mutual_information_reduction(context(), model, 0, flat, &nats), ICA_ERR_DATA,
                   "is constant");
    assert_refused(ica_mutual_information_reduction(context(), model, 0, flat, NULL),
                   ICA_ERR_ARGUMENT, "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(whitening_removes_all_that_gaussian_columns_share_whatever_their_units),
        LISTED(ica_removes_what_two_turned_uniform_sources_share),
        LISTED(masked_rows_and_constant_columns_change_nothing),
        LISTED(faults_that_the_fit_left_out_do_not_count),
        LISTED(what_has_no_entropy_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
