/* Fits to sources that stay dependent, which take steps on batches. */
#include "support.h"

enum { MANY = 130 };

static planted many_sources(void)
{
    char kinds[MANY + 1] = {};
    memset(kinds, 'L', MANY - 3);
    memset(kinds + MANY - 3, 'U', 3);
    return scaled_mixture(1, 12000, kinds, MANY - 3);
}

static double residual_of(const ica_model *model, matrix x)
{
    return fastica_residual(sources_of(model, 0, x, NONE), NONE, &contrasts[LOGCOSH]);
}

TEST(both_methods_find_sources_that_share_a_scale_and_flat_ones_beside_them)
{
    const rotation_fn methods[] = {ica_fastica, ica_infomax};
    for (int i = 0; i < 2 * COUNT(methods); i++) {
        planted data = annealed_recipe.plant(i, i < COUNT(methods) ? 9001 : 30011);
        const ica_model *model =
            rotate(methods[i % COUNT(methods)], data_of(data.x, NONE, NONE), nullptr);
        assert_flags(model, 0);
        assert_at_least(worst_match(sources_of(model, 0, data.x, NONE), data.sources), 0.99);
        assert_at_most(value_of(model, 0, "residual"), 1e-5);
        assert_null(array_of(model, 0, "sampling_noise").data);
    }
}

TEST(threads_and_memory_change_no_bit)
{
    matrix x = annealed_recipe.plant(5, 30011).x;
    set_options("threads=1");
    const ica_model *expected = fast_ica(x);
    set_options("threads=3 memory_limit=0");
    assert_same_model(fast_ica(x), expected);
}

TEST(many_dependent_sources_end_in_the_sampling_noise_unless_a_tolerance_is_given)
{
    planted data = many_sources();
    const ica_model *model = fast_ica(data.x);
    double residual = residual_of(model, data.x), noise = value_of(model, 0, "sampling_noise");
    assert_flags(model, 0);
    assert_near(value_of(model, 0, "residual"), residual, 1e-5);
    assert_between(residual, 1e-5, noise);
    assert_near(noise, 0.234 / sqrt(12000), 1e-6);
    matrix gains = product(array_of(model, 0, "unmixing"), data.mixing);
    for (int64_t n = 0; n < MANY; n++)
        assert_at_least(max_abs(rows_of(gains, n, 1)) /
                            sqrt(sum_of(squared_lengths(rows_of(gains, n, 1)))),
                        0.9);

    set_real("tol", 1e-4);
    model = fast_ica(data.x);
    assert_at_most(residual_of(model, data.x), 1e-4);
    assert_null(array_of(model, 0, "sampling_noise").data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(both_methods_find_sources_that_share_a_scale_and_flat_ones_beside_them),
        LISTED(threads_and_memory_change_no_bit),
        LISTED(many_dependent_sources_end_in_the_sampling_noise_unless_a_tolerance_is_given),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
