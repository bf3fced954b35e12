/* SOBI and JADE. Each is checked against its own criterion, computed in plain loops. */
#include "support.h"

static const ica_model *sobi(matrix x)
{
    return rotate(ica_sobi, data_of(x, NONE, NONE), nullptr);
}

static const ica_model *jade(matrix x)
{
    return rotate(ica_jade, data_of(x, NONE, NONE), nullptr);
}

static matrix lagged(matrix y, int64_t lag)
{
    int64_t pairs = y.rows - lag;
    return scaled(product(transposed(rows_of(y, lag, pairs)), rows_of(y, 0, pairs)), 1.0 / pairs);
}

static double sobi_criterion(matrix y)
{
    double sum = 0;
    for (int lag = 1; lag <= 12; lag++) {
        matrix diagonal = diagonal_of(lagged(y, lag));
        sum += sum_of(times(diagonal, diagonal));
    }
    return sum;
}

/* The sum over i, k and l of cum(y_i, y_i, y_k, y_l) squared. */
static double jade_criterion(matrix y)
{
    double sum = 0;
    for (int64_t i = 0; i < y.cols; i++) {
        matrix scaled_rows = times(y, columns_of(y, i, 1));
        matrix cumulants = minus(lagged(scaled_rows, 0), identity(y.cols));
        *at(cumulants, i, i) -= 2;
        sum += sum_of(times(cumulants, cumulants));
    }
    return sum;
}

static matrix turned(matrix y, int64_t p, int64_t q, double angle)
{
    matrix turn = identity(y.cols);
    *at(turn, p, p) = *at(turn, q, q) = cos(angle);
    *at(turn, q, p) = -(*at(turn, p, q) = sin(angle));
    return product(y, turn);
}

static void assert_maximum(const ica_model *model, matrix x, double (*criterion)(matrix))
{
    matrix y = sources_of(model, 0, x, NONE);
    double best = criterion(y);
    assert_near(-value_of(model, 0, "loss"), best, 1e-9 * best);
    for (int64_t p = 0; p < y.cols; p++)
        for (int64_t q = 0; q < p; q++) {
            assert_at_most(criterion(turned(y, p, q, 1e-5)), best);
            assert_at_most(criterion(turned(y, p, q, -1e-5)), best);
        }
}

TEST(each_ends_at_a_maximum_of_its_criterion_which_is_minus_its_loss)
{
    set_options("tol=1e-10");
    matrix x = autoregressive(1, 1000).x, wide = mixture(2, 1000, "LULULUL").x;
    assert_maximum(sobi(x), x, sobi_criterion);
    assert_maximum(jade(wide), wide, jade_criterion);
}

TEST(jade_separates_heavy_and_light_tails)
{
    planted data = tall_mixture(3, 20000, "LULUBLU", 9);
    const ica_model *model = jade(data.x);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.02);
    assert_flags(model, 0);
}

TEST(sobi_separates_gaussian_sources_for_which_fast_ica_names_it)
{
    planted data = autoregressive(4, 20000);
    assert_true(ica_model_flags(fast_ica(data.x)) & ICA_FLAG_GAUSSIAN);
    assert_non_null(strstr(ica_flag_text(ICA_FLAG_GAUSSIAN), "SOBI"));
    const ica_model *model = sobi(data.x);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.02);
    assert_flags(model, 0);
    matrix y = sources_of(model, 0, data.x, NONE);
    assert_matrix_near(rows_of(array_of(model, 0, "autocorrelation"), 2, 1),
                       diagonal_of(lagged(y, 3)), 1e-12);
}

TEST(a_dropped_row_keeps_its_place_in_time)
{
    planted data = autoregressive(5, 30000);
    matrix whole = array_of(sobi(data.x), 0, "autocorrelation");
    for (int64_t row = 0; row < data.x.rows; row += 3)
        *at(data.x, row, 0) = NAN;
    set_options("missing=drop");
    assert_matrix_near(array_of(sobi(data.x), 0, "autocorrelation"), whole, 0.04);
}

TEST(sobi_marks_the_sources_whose_spectra_are_the_same)
{
    matrix one = autoregressive(6, 5000).sources, other = autoregressive(7, 5000).sources;
    const ica_model *model = sobi(side_by_side(one, columns_of(other, 0, 1)));
    assert_flags(model, ICA_FLAG_SAME_SPECTRA);
    assert_near(sum_of(array_of(model, 0, "same_spectrum")), 2, 0);
    assert_flags(sobi(mixture(8, 5000, "LUL").x), ICA_FLAG_SAME_SPECTRA);
}

TEST(a_later_rotation_forgets_what_sobi_found)
{
    const ica_data *data = data_of(mixture(8, 5000, "LUL").x, NONE, NONE);
    const ica_model *model = rotate(ica_fastica, data, rotate(ica_sobi, data, nullptr));
    assert_flags(model, 0);
    assert_null(array_of(model, 0, "same_spectrum").data);
}

TEST(a_single_start_takes_no_seed_and_lags_may_outrun_the_rows)
{
    matrix x = autoregressive(9, 40).x;
    set_options("lags=1000");
    matrix first = array_of(sobi(x), 0, "unmixing");
    set_options("seed=5");
    assert_matrix_near(array_of(sobi(x), 0, "unmixing"), first, 0);
}

TEST(jade_refuses_over_64_components_and_says_so)
{
    generator random = {10};
    matrix x = random_normals(&random, 200, 65);
    const ica_data *data = data_of(x, NONE, NONE);
    ica_model *model;
    assert_refused(ica_jade(context(), data, project(ica_whiten, data), &model), ICA_ERR_OPTION,
                   "at most 64 components, not 65");
    set_options("components=3");
    assert_int_equal(ica_model_components(jade(x), 0), 3);
    /* Without a base it does not read as far as the bad cell. */
    *at(x, 0, 0) = NAN;
    reset_options();
    assert_refused(ica_jade(context(), data, nullptr, &model), ICA_ERR_OPTION, "at most 64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(each_ends_at_a_maximum_of_its_criterion_which_is_minus_its_loss),
        LISTED(jade_separates_heavy_and_light_tails),
        LISTED(sobi_separates_gaussian_sources_for_which_fast_ica_names_it),
        LISTED(a_dropped_row_keeps_its_place_in_time),
        LISTED(sobi_marks_the_sources_whose_spectra_are_the_same),
        LISTED(a_later_rotation_forgets_what_sobi_found),
        LISTED(a_single_start_takes_no_seed_and_lags_may_outrun_the_rows),
        LISTED(jade_refuses_over_64_components_and_says_so),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
