#include "saved.h"

static const ica_model *imported(matrix center, matrix unmixing, matrix mixing)
{
    ica_model *model;
    assert_ok(
        ica_model_from_matrices(context(), or_null(&center), &unmixing, or_null(&mixing), &model));
    return loaded(bytes_of(owned(model)));
}

static void assert_not_imported(matrix center, matrix unmixing, matrix mixing, ica_status status,
                                const char *words)
{
    ica_model *model;
    assert_refused(ica_model_from_matrices(context(), or_null(&center), or_null(&unmixing),
                                           or_null(&mixing), &model),
                   status, words);
    assert_null(model);
}

TEST(the_matrices_are_applied_as_they_were_given)
{
    generator random = {1};
    matrix x = random_normals(&random, 50, 5), center = random_normals(&random, 1, 5);
    matrix unmixing = random_normals(&random, 3, 5), other = random_normals(&random, 5, 3);
    matrix mixing = product(other, solve(product(unmixing, other), identity(3)));
    const ica_model *model = imported(center, unmixing, mixing);
    matrix sources = product(minus(x, center), transposed(unmixing)), back = zeros(50, 5);
    assert_matrix_near(sources_of(model, 0, x, NONE), sources, 1e-12);
    assert_ok(ica_inverse_transform(context(), model, 0, &sources, nullptr, &back));
    assert_matrix_near(back, plus(product(sources, transposed(mixing)), center), 1e-10);
    assert_string_equal(ica_model_projection(model), "imported");
    assert_flags(model, 0);
}

TEST(a_missing_mixing_is_the_pseudo_inverse_in_any_units)
{
    generator random = {2};
    matrix wide = random_normals(&random, 3, 5);
    assert_matrix_near(array_of(imported(NONE, wide, NONE), 0, "mixing"),
                       transposed(solve(product(wide, transposed(wide)), wide)), 1e-12);

    matrix square = random_mixing(&random, 4, 4), units = filled(1, 4, 1);
    *at(units, 0, 2) = 1e15;
    matrix mixing = array_of(imported(NONE, times(square, units), NONE), 0, "mixing");
    assert_matrix_near(times(mixing, transposed(units)), solve(square, identity(4)), 1e-12);
}

TEST(matrices_that_make_no_model_are_refused)
{
    matrix broken = identity(3);
    *at(broken, 1, 2) = NAN;
    assert_not_imported(NONE, NONE, NONE, ICA_ERR_ARGUMENT, "unmixing is NULL");
    assert_not_imported(NONE, filled(3, 2, 1), NONE, ICA_ERR_ARGUMENT, "3 by 2");
    assert_not_imported(zeros(1, 2), identity(3), NONE, ICA_ERR_ARGUMENT, "center has 2 columns");
    assert_not_imported(NONE, broken, NONE, ICA_ERR_DATA, "unmixing[1, 2] is NaN");
    assert_not_imported(NONE, filled(2, 3, 1), NONE, ICA_ERR_DATA, "singular");
    assert_not_imported(NONE, zeros(2, 2), NONE, ICA_ERR_DATA, "singular");
    assert_not_imported(NONE, identity(3), scaled(identity(3), 2), ICA_ERR_DATA, "does not undo");
}

TEST(a_rotation_starts_from_an_imported_base)
{
    planted data = mixture(3, 4000, "LULULU");
    const ica_model *rough = imported(NONE, solve(data.mixing, identity(6)), NONE);
    set_options("max_iter=0");
    assert_at_most(
        unmixing_error(rotate(ica_fastica, data_of(data.x, NONE, NONE), rough), 0, data.mixing),
        0.02);
    reset_options();
    const ica_model *refined = rotate(ica_fastica, data_of(data.x, NONE, NONE), rough);
    assert_flags(refined, 0);
    assert_matrix_near(array_of(refined, 0, "unmixing"), array_of(fast_ica(data.x), 0, "unmixing"),
                       1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_matrices_are_applied_as_they_were_given),
        LISTED(a_missing_mixing_is_the_pseudo_inverse_in_any_units),
        LISTED(matrices_that_make_no_model_are_refused),
        LISTED(a_rotation_starts_from_an_imported_base),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
