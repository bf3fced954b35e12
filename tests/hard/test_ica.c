/* Twenty-five inputs on which ICA programs commonly fail, crash or answer wrongly in silence. */
#include "verdicts.h"

enum { ROWS = 4000 };

static planted ordinary(int seed)
{
    return mixture(seed, ROWS, "LLLL");
}

static planted average_referenced(int seed)
{
    return remapped(tall_mixture(seed, ROWS, "LLLL", 5), minus(identity(5), filled(1, 1, 0.2)));
}

static void assert_recovered_in_units(double a, double b, double c, double d)
{
    FOR_SEEDS (seed)
        assert_flags(assert_recovered(in_units(ordinary(seed), (const double[]){a, b, c, d})), 0);
}

TEST(control)
{
    FOR_SEEDS (seed)
        assert_flags(assert_recovered(ordinary(seed)), 0);
}

TEST(nan_cell)
{
    FOR_SEEDS (seed)
        assert_rejected(default_fastica, with_cell(ordinary(seed).x, NAN), "x[7, 1] is NaN");
}

TEST(inf_cell)
{
    FOR_SEEDS (seed)
        assert_rejected(default_fastica, with_cell(ordinary(seed).x, INFINITY), "x[7, 1] is inf");
}

TEST(one_row)
{
    FOR_SEEDS (seed)
        assert_rejected(default_fastica, mixture(seed, 1, "LLLL").x, "row");
}

TEST(all_constant)
{
    assert_rejected(default_fastica, filled(ROWS, 4, 0.1), "varia");
}

TEST(fewer_rows_than_columns)
{
    FOR_SEEDS (seed)
        assert_true(ica_model_flags(fast_ica(mixture(seed, 6, "LLLLLLLLLLLL").x)) &
                    ICA_FLAG_FEW_ROWS);
}

TEST(constant_last_column)
{
    FOR_SEEDS (seed)
        assert_recovered(with_constant(ordinary(seed), 5, 0));
}

TEST(constant_first_column_right_k)
{
    set_int("components", 4);
    FOR_SEEDS (seed)
        assert_flags(assert_recovered(with_constant(ordinary(seed), 5, 1)), 0);
}

TEST(duplicated_column)
{
    FOR_SEEDS (seed)
        assert_recovered(
            remapped(ordinary(seed), stacked(identity(4), rows_of(identity(4), 0, 1))));
}

TEST(average_reference)
{
    FOR_SEEDS (seed)
        assert_recovered(average_referenced(seed));
}

TEST(average_reference_via_float32)
{
    FOR_SEEDS (seed) {
        planted data = average_referenced(seed);
        data.x = copy_of(as_float32(data.x));
        assert_recovered(data);
    }
}

TEST(more_components_than_rank)
{
    set_int("components", 6);
    FOR_SEEDS (seed)
        assert_flags(assert_recovered(tall_mixture(seed, ROWS, "LLLL", 8)),
                     ICA_FLAG_FEWER_COMPONENTS);
}

TEST(more_components_than_columns)
{
    set_int("components", 6);
    FOR_SEEDS (seed)
        assert_flags(assert_recovered(ordinary(seed)), ICA_FLAG_FEWER_COMPONENTS);
}

TEST(units_meg_eeg)
{
    assert_recovered_in_units(1e-13, 1e-13, 1e-5, 1e-5);
}

TEST(units_1e9_and_1)
{
    assert_recovered_in_units(1, 1, 1, 1e9);
}

TEST(scale_1e_minus_13)
{
    assert_recovered_in_units(1e-13, 1e-13, 1e-13, 1e-13);
}

TEST(scale_1e_minus_160)
{
    assert_recovered_in_units(1e-160, 1e-160, 1e-160, 1e-160);
}

TEST(scale_1e_plus_160)
{
    assert_recovered_in_units(1e160, 1e160, 1e160, 1e160);
}

TEST(offset_1e9)
{
    FOR_SEEDS (seed) {
        planted data = ordinary(seed);
        data.x = plus(data.x, filled(1, 1, 1e9));
        assert_recovered(data);
    }
}

TEST(gaussian_sources)
{
    FOR_SEEDS (seed)
        assert_true(ica_model_flags(fast_ica(mixture(seed, ROWS, "GGGG").x)) & ICA_FLAG_GAUSSIAN);
}

TEST(cauchy_sources)
{
    FOR_SEEDS (seed)
        assert_recovered(mixture(seed, ROWS, "CCCC"));
}

TEST(huge_outlier)
{
    FOR_SEEDS (seed) {
        generator random = {~(uint64_t)seed};
        planted data = ordinary(seed);
        assign(rows_of(data.x, 7, 1), scaled(random_normals(&random, 1, 4), 1e6));
        const ica_model *model = fast_ica(data.x);
        assert_true(recovers(model, data.mixing) || ica_model_flags(model) & ICA_FLAG_DOMINANT_ROW);
    }
}

TEST(binary_sources)
{
    FOR_SEEDS (seed)
        assert_recovered(mixture(seed, ROWS, "BBBB"));
}

/* Independent columns of 0 and 1 in a balanced design: all the eigenvalues tie. */
TEST(binary_data)
{
    FOR_SEEDS (seed) {
        generator random = {seed};
        planted data = {.x = zeros(ROWS, 4), .mixing = identity(4)};
        FOR_CELLS (data.x, row, bit)
            *at(data.x, row, bit) = (double)(row >> bit & 1);
        for (int64_t row = 1; row < ROWS; row++) {
            matrix other = rows_of(data.x, (int64_t)(draw_uniform(&random) * (double)(row + 1)), 1);
            matrix held = copy_of(other);
            assign(other, rows_of(data.x, row, 1));
            assign(rows_of(data.x, row, 1), held);
        }
        assert_recovered(data);
    }
}

TEST(sub_and_super_gaussian)
{
    FOR_SEEDS (seed)
        assert_flags(assert_recovered(mixture(seed, ROWS, "LLUU")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(control),
        LISTED(nan_cell),
        LISTED(inf_cell),
        LISTED(one_row),
        LISTED(all_constant),
        LISTED(fewer_rows_than_columns),
        LISTED(constant_last_column),
        LISTED(constant_first_column_right_k),
        LISTED(duplicated_column),
        LISTED(average_reference),
        LISTED(average_reference_via_float32),
        LISTED(more_components_than_rank),
        LISTED(more_components_than_columns),
        LISTED(units_meg_eeg),
        LISTED(units_1e9_and_1),
        LISTED(scale_1e_minus_13),
        LISTED(scale_1e_minus_160),
        LISTED(scale_1e_plus_160),
        LISTED(offset_1e9),
        LISTED(gaussian_sources),
        LISTED(cauchy_sources),
        LISTED(huge_outlier),
        LISTED(binary_sources),
        LISTED(binary_data),
        LISTED(sub_and_super_gaussian),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
