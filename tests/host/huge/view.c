/* A view of more than 2^31 elements, in 8.8 GB of real memory. */
#include "support.h"

enum { BLOCK = 1000000, BLOCKS = 550, VARIABLES = 4 };

static const int64_t rows = (int64_t)BLOCK * BLOCKS;

static void fit_and_apply(matrix x, planted block)
{
    ica_model *failed;
    matrix last = x;
    last.data = (const float *)x.data + (rows - BLOCK) * x.row_stride;
    last.rows = BLOCK;
    for (int64_t first = 0; first < rows; first += BLOCK) {
        matrix part = last;
        part.data = (const float *)x.data + first * x.row_stride;
        assign(part, block.x);
    }

    /* The last block alone is shifted, so the mean shows that it was read, and from its place. */
    assign(last, plus(block.x, filled(1, VARIABLES, 0.5)));
    matrix mean = plus(mean_of(block.x, NONE), filled(1, VARIABLES, 0.5 / BLOCKS));

    set_int("memory_limit", 256 << 20);
    const ica_data *data = data_of(x, NONE, NONE);
    const ica_model *model = rotate(ica_fastica, data, nullptr);
    assert_flags(model, 0);
    assert_near(value_of(model, 0, "rows"), (double)rows, 0);
    assert_matrix_near(array_of(model, 0, "center"), mean, 1e-7);
    assert_at_most(unmixing_error(model, 0, block.mixing), 0.01);

    float *corner = (float *)x.data + (rows - 1) * x.row_stride + 3 * x.col_stride;
    float kept = *corner;
    *corner = NAN;
    assert_refused(ica_whiten(context(), data, &failed), ICA_ERR_DATA, "x[549999999, 3]");
    *corner = kept;

    const int64_t component = 1;
    matrix expected = zeros(BLOCK, VARIABLES);
    assert_ok(ica_remove_components(context(), model, 0, &component, 1, &last, nullptr, &expected));
    assert_ok(ica_remove_components(context(), model, 0, &component, 1, &x, nullptr, &x));
    assert_matrix_near(last, expected, 1e-5);
}

TEST(rows_beyond_2_to_the_31_elements_are_fitted_and_cleaned)
{
    float *values = scratch(rows * VARIABLES * sizeof *values);
    assert_true(rows * VARIABLES > INT64_C(1) << 31);
    fit_and_apply(ica_rows_f32(values, rows, VARIABLES), mixture(1, BLOCK, "LULU"));
}

TEST(columns_beyond_2_to_the_31_elements_are_fitted_and_cleaned)
{
    float *values = scratch(rows * VARIABLES * sizeof *values);
    fit_and_apply(ica_cols_f32(values, rows, VARIABLES), mixture(2, BLOCK, "LULU"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(rows_beyond_2_to_the_31_elements_are_fitted_and_cleaned),
        LISTED(columns_beyond_2_to_the_31_elements_are_fitted_and_cleaned),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
