/* The flag for mixtures with delays. */
#include "support.h"

enum { ROWS = 12000, LONGEST_ECHO = 300 };

/* Two sounds that swell and fade, each with a resonance of its own. */
static matrix sounds(uint64_t seed)
{
    generator random = {seed};
    matrix s = random_columns(&random, ROWS + LONGEST_ECHO, "LL");
    FOR_CELLS (s, t, i) {
        *at(s, t, i) *= 1.1 + sin((double)t / (150.0 + 70 * i));
        if (t >= 2)
            *at(s, t, i) += (1.7 - 0.2 * i) * *at(s, t - 1, i) - 0.85 * *at(s, t - 2, i);
    }
    return s;
}

/* Each path has a direct delay and then a dozen echoes, or only a gain. */
static matrix recorded(uint64_t seed, matrix s, bool room)
{
    generator random = {seed};
    matrix x = zeros(ROWS, 2);
    for (int echo = 0; echo < (room ? 13 : 1); echo++)
        for (int path = 0; path < 4; path++) {
            int delay = room ? (int)(draw_uniform(&random) * (echo ? LONGEST_ECHO : 10)) : 0;
            double gain = (echo ? 0.3 : 1) * draw_normal(&random);
            matrix to = columns_of(x, path / 2, 1);
            assign(to, plus(to, scaled(rows_of(columns_of(s, path % 2, 1), delay, ROWS), gain)));
        }
    return x;
}

static bool has_delays(rotation_fn method, matrix x)
{
    return ica_model_flags(rotate(method, data_of(x, NONE, NONE), nullptr)) & ICA_FLAG_DELAYS;
}

TEST(a_room_raises_it_and_an_instantaneous_mixture_of_the_same_sounds_does_not)
{
    static const rotation_fn methods[] = {ica_fastica, ica_infomax, ica_sobi, ica_jade};
    for (int seed = 0; seed < 8; seed++) {
        describe("seed %d", seed);
        assert_true(has_delays(methods[seed % 4], recorded(seed, sounds(~seed), true)));
        assert_false(has_delays(methods[seed % 4], recorded(seed, sounds(~seed), false)));
    }
}

TEST(white_sources_with_delays_raise_it)
{
    generator random = {1};
    matrix s = random_columns(&random, ROWS + LONGEST_ECHO, "LL");
    for (int delay = 1; delay <= 20; delay++) {
        describe("delay %d", delay);
        matrix own = rows_of(s, 0, ROWS), late = scaled(rows_of(s, delay, ROWS), 0.7);
        assert_true(has_delays(
            ica_fastica, plus(own, side_by_side(columns_of(late, 1, 1), columns_of(late, 0, 1)))));
    }
}

TEST(one_tied_pair_among_independent_sources_does_not)
{
    assert_false(has_delays(
        ica_fastica, side_by_side(recorded(2, sounds(3), true), recorded(4, sounds(5), false))));
}

TEST(nor_do_random_walks_whose_correlations_are_large_by_chance)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        matrix x = mixture(seed, 5000, "LL").x;
        for (int64_t t = 1; t < x.rows; t++)
            for (int i = 0; i < 2; i++)
                *at(x, t, i) += *at(x, t - 1, i);
        assert_false(has_delays(ica_fastica, x));
    }
}

TEST(nor_do_two_lone_peaks_that_fall_a_lag_apart)
{
    generator random = {6};
    matrix s = random_columns(&random, 5000, "LL");
    *at(s, 100, 0) = *at(s, 105, 1) = 200;
    assert_false(has_delays(ica_fastica, s));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(a_room_raises_it_and_an_instantaneous_mixture_of_the_same_sounds_does_not),
        LISTED(white_sources_with_delays_raise_it),
        LISTED(one_tied_pair_among_independent_sources_does_not),
        LISTED(nor_do_random_walks_whose_correlations_are_large_by_chance),
        LISTED(nor_do_two_lone_peaks_that_fall_a_lag_apart),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
