#include "support.h"

static const ica_model *infomax(matrix x, matrix weights)
{
    return rotate(ica_infomax, data_of(x, NONE, weights), NULL);
}

TEST(only_the_extended_form_finds_flat_sources)
{
    for (int seed = 0; seed < 5; seed++) {
        describe("seed %d", seed);
        planted peaked = mixture(seed, 3000, "LLLL");
        planted both = mixture(seed, 3000, "LULU");
        set_text("extended", "on");
        assert_at_most(unmixing_error(infomax(peaked.x, NONE), 0, peaked.mixing), 0.04);
        assert_at_most(unmixing_error(infomax(both.x, NONE), 0, both.mixing), 0.04);
        set_text("extended", "off");
        assert_at_most(unmixing_error(infomax(peaked.x, NONE), 0, peaked.mixing), 0.04);
        assert_at_least(unmixing_error(infomax(both.x, NONE), 0, both.mixing), 0.1);
    }
}

TEST(the_relative_gradient_vanishes_when_computed_outside)
{
    generator random = {1};
    matrix weights = mapped(random_normals(&random, 2000, 1), fabs);
    for (int extended = 0; extended < 2; extended++) {
        matrix x = mixture(1, 2000, extended ? "LULUL" : "LLLLL").x;
        set_int("extended", extended);
        for (int digits = 5; digits <= 10; digits += 5) {
            describe("extended %d, to 1e-%d", extended, digits);
            set_real("tol", pow(10, -digits));
            const ica_model *model = infomax(x, weights);
            assert_flags(model, 0);
            assert_at_most(infomax_residual(sources_of(model, 0, x, NONE), weights, extended),
                           pow(10, -digits));
        }
    }
}

/* Sparse sources that sometimes fire together: no rotation of white data can give them. */
TEST(correlated_sources_stay_correlated)
{
    generator random = {2};
    matrix sources = mapped(random_columns(&random, 4000, "LL"), contrasts[KURTOSIS].score);
    for (int64_t row = 0; row < sources.rows; row += 5)
        *at(sources, row, 1) = *at(sources, row, 0);
    matrix mixing = random_mixing(&random, 2, 2);
    matrix x = product(sources, transposed(mixing));

    set_text("extended", "off");
    const ica_model *model = infomax(x, NONE);
    matrix found = sources_of(model, 0, x, NONE);
    assert_at_least(fabs(column_correlation(&found, 0, &found, 1)), 0.05);
    assert_at_most(unmixing_error(model, 0, mixing), unmixing_error(fast_ica(x), 0, mixing));
}

TEST(many_sources_converge_by_default)
{
    planted data = mixture(3, 12000, "LULULULULULLLLLLLLLLUUUB");
    const ica_model *model = infomax(data.x, NONE);
    assert_flags(model, 0);
    assert_at_most(unmixing_error(model, 0, data.mixing), 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(only_the_extended_form_finds_flat_sources),
        LISTED(the_relative_gradient_vanishes_when_computed_outside),
        LISTED(correlated_sources_stay_correlated),
        LISTED(many_sources_converge_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
