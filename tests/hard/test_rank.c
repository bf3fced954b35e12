/* Rank that is lost, or only seems to be, through units, offsets and rounding. */
#include "verdicts.h"

enum { ROWS = 4000 };

static planted through_float32(planted data, int widened_again)
{
    data.x = widened_again ? copy_of(as_float32(data.x)) : as_float32(data.x);
    return data;
}

static planted shifted(planted data, double offset)
{
    data.x = plus(data.x, filled(1, 1, offset));
    return data;
}

TEST(sums_and_multiples_of_other_columns_add_no_component)
{
    static const double extra[] = {1, 1, 1, 1, 0, -1e7, 0, 0, 1e-9, 0, 0, -1e-9, 0, 0, 0, 0};
    FOR_SEEDS (seed) {
        planted data =
            remapped(mixture(seed, ROWS, "LULU"), stacked(ica_rows_f64(extra, 4, 4), identity(4)));
        assert_flags(assert_recovered(data), 0);
        assert_flags(assert_recovered(through_float32(data, seed % 2)), 0);
    }
}

TEST(components_that_were_removed_earlier_stay_away)
{
    static const int64_t removed[] = {0, 3};
    FOR_SEEDS (seed) {
        matrix x = as_float32(plus(mixture(seed, ROWS, "LULULU").x, filled(1, 1, 50)));
        assert_ok(ica_remove_components(context(), fast_ica(x), 0, removed, 2, &x, nullptr, &x));
        assert_int_equal(ica_model_components(fast_ica(x), 0), 4);
    }
}

TEST(rounding_beside_a_large_offset_is_no_component)
{
    FOR_SEEDS (seed) {
        planted data = tall_mixture(seed, ROWS, "LULU", 6);
        assert_recovered(shifted(data, 1e12));
        assert_recovered(through_float32(shifted(data, 3e3), 0));
        assert_recovered(through_float32(shifted(data, 3e3), 1));
    }
}

TEST(float32_that_was_converted_to_other_units_adds_no_component)
{
    static const double volts[] = {1e-6, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6};
    FOR_SEEDS (seed)
        assert_recovered(in_units(through_float32(tall_mixture(seed, ROWS, "LULU", 6), 1), volts));
}

TEST(an_offset_in_one_column_costs_the_others_nothing)
{
    FOR_SEEDS (seed) {
        generator random = {seed};
        planted data = mixture(seed, ROWS, "LULU");
        matrix ticks = plus(random_counts(&random, ROWS, 0, 1000), filled(1, 1, 1.7e9));
        data.x = side_by_side(data.x, ticks);
        data.mixing = side_by_side(stacked(data.mixing, zeros(1, 4)),
                                   scaled(columns_of(identity(5), 4, 1), 289));
        assert_recovered(data);
    }
}

TEST(whole_numbers_beside_an_offset_keep_their_rank)
{
    FOR_SEEDS (seed) {
        planted data = in_units(mixture(seed, ROWS, "LULU"), (const double[]){20, 20, 20, 20});
        data.x = mapped(data.x, round);
        assert_recovered(shifted(data, 8e6));
        assert_recovered(through_float32(shifted(data, 32768), 0));
    }
}

TEST(faint_sources_above_the_cut_are_kept)
{
    static const double strengths[] = {1, 1e-2, 1e-4, 2e-5};
    FOR_SEEDS (seed) {
        planted data = mixture(seed, ROWS, "LULU");
        data.mixing = times(data.mixing, ica_rows_f64(strengths, 1, 4));
        data.x = product(data.sources, transposed(data.mixing));
        matrix sources = sources_of(assert_recovered(data), 0, data.x, NONE);
        assert_at_most(fastica_residual(sources, NONE, &contrasts[LOGCOSH]), 1e-5);
    }
}

TEST(units_from_1e_minus_160_to_1e160_mix_freely)
{
    static const double units[] = {1e-160, 1e160, 1, 1e-40, 1e100, 3e-7};
    FOR_SEEDS (seed) {
        assert_flags(assert_recovered(in_units(mixture(seed, ROWS, "LULULU"), units)), 0);
        assert_flags(assert_recovered(in_units(tall_mixture(seed, ROWS, "LULU", 6), units)), 0);
    }
}

TEST(float32_works_to_the_ends_of_its_range)
{
    static const double units[] = {1e-30, 1e36, 1, 1e-13};
    FOR_SEEDS (seed)
        assert_recovered(through_float32(in_units(mixture(seed, ROWS, "LULU"), units), 0));
}

TEST(constants_of_any_size_are_harmless)
{
    static const double constants[] = {0, 0.1, -1e300, 1e-300, 1.0 / 3};
    FOR_SEEDS (seed) {
        generator random = {seed};
        planted data = with_constant(mixture(seed, ROWS, "LULU"), constants[seed], seed % 2);
        matrix weights = mapped(random_normals(&random, ROWS, 1), fabs);
        assert_true(
            recovers(rotate(ica_fastica, data_of(data.x, NONE, weights), nullptr), data.mixing));
    }
}

TEST(a_constant_that_wobbles_in_its_last_bit_is_constant)
{
    FOR_SEEDS (seed) {
        generator random = {seed};
        planted data = with_constant(mixture(seed, ROWS, "LULU"), 0.3, 1);
        for (int64_t row = 0; row < ROWS; row++)
            *at(data.x, row, 0) = draw_uniform(&random) < 0.5 ? 0.3 : nextafter(0.3, 1);
        assert_recovered(data);
    }
}

TEST(wide_data_of_low_rank_is_unmixed)
{
    for (int seed = 0; seed < 2; seed++) {
        planted data = tall_mixture(seed, 200, "BUB", 260);
        const ica_model *model = fast_ica(seed ? as_float32(data.x) : data.x);
        assert_int_equal(ica_model_components(model, 0), 3);
        assert_at_least(worst_match(sources_of(model, 0, data.x, NONE), data.sources), 0.98);
    }
}

TEST(the_other_rotations_meet_the_same_inputs)
{
    static const rotation_fn rotations[] = {ica_infomax, ica_nonlinear_pca};
    static const double units[] = {1e-13, 1e-13, 1e-5, 1e9, 1};
    FOR_SEEDS (seed) {
        planted data =
            remapped(tall_mixture(seed, ROWS, "LLUB", 5), minus(identity(5), filled(1, 1, 0.2)));
        data = with_constant(through_float32(in_units(shifted(data, 20), units), 1), 5, 1);
        for (int i = 0; i < COUNT(rotations); i++) {
            const ica_model *model = rotate(rotations[i], data_of(data.x, NONE, NONE), nullptr);
            assert_true(recovers(model, data.mixing));
            assert_flags(model, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(sums_and_multiples_of_other_columns_add_no_component),
        LISTED(components_that_were_removed_earlier_stay_away),
        LISTED(rounding_beside_a_large_offset_is_no_component),
        LISTED(float32_that_was_converted_to_other_units_adds_no_component),
        LISTED(an_offset_in_one_column_costs_the_others_nothing),
        LISTED(whole_numbers_beside_an_offset_keep_their_rank),
        LISTED(faint_sources_above_the_cut_are_kept),
        LISTED(units_from_1e_minus_160_to_1e160_mix_freely),
        LISTED(float32_works_to_the_ends_of_its_range),
        LISTED(constants_of_any_size_are_harmless),
        LISTED(a_constant_that_wobbles_in_its_last_bit_is_constant),
        LISTED(wide_data_of_low_rank_is_unmixed),
        LISTED(the_other_rotations_meet_the_same_inputs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
