/* Yes/no sources, which an even contrast can score as it would a Gaussian. */
#include "verdicts.h"

/* Four that are on in `share` of the rows, with a little noise; then a heavy and a flat source. */
static planted switches(uint64_t seed, int64_t rows, double share)
{
    generator random = {seed};
    planted data = {.sources = random_columns(&random, rows, "GGGGLU"),
                    .mixing = random_mixing(&random, 6, 6)};
    for (int64_t row = 0; row < rows; row++)
        for (int col = 0; col < 4; col++) {
            double on = draw_uniform(&random) < share;
            *at(data.sources, row, col) =
                on / sqrt(share * (1 - share)) + 0.05 * *at(data.sources, row, col);
        }
    data.x = product(data.sources, transposed(data.mixing));
    return data;
}

TEST(yes_no_sources_are_recovered_at_a_stationary_point)
{
    static const double shares[] = {0.14, 0.17, 0.19, 0.27, 0.3, 0.82};
    for (int i = 0; i < COUNT(shares); i++)
        FOR_SEEDS (seed) {
            describe("share %g, seed %d", shares[i], seed);
            planted data = switches(seed, seed % 2 ? 4000 : 30000, shares[i]);
            matrix found = sources_of(assert_recovered(data), 0, data.x, NONE);
            assert_at_most(fastica_residual(found, NONE, &contrasts[LOGCOSH]), 1e-5);
        }
}

TEST(every_rotation_finds_them_even_where_its_contrast_is_blind)
{
    static const struct {
        rotation_fn stage;
        const char *options;
        double share;
    } runs[] = {{ica_fastica, "", 0.228},
                {ica_fastica, "restarts=3", 0.2},
                {ica_fastica, "contrast=kurtosis", 0.211},
                {ica_fastica, "contrast=exp", 0.2},
                {ica_fastica, "algorithm=symmetric", 0.18},
                {ica_infomax, "", 0.228},
                {ica_infomax, "", 0.18},
                {ica_nonlinear_pca, "", 0.18}};
    for (int i = 0; i < COUNT(runs); i++)
        FOR_SEEDS (seed) {
            describe("run %d, seed %d", i, seed);
            planted data = switches(seed, 4000, runs[i].share);
            reset_options();
            set_options(runs[i].options);
            const ica_model *model = rotate(runs[i].stage, data_of(data.x, NONE, NONE), nullptr);
            assert_at_least(worst_match(sources_of(model, 0, data.x, NONE), data.sources), 0.97);
        }
}

/* No turn makes these independent, so the third moments must not cost the fit its convergence. */
TEST(skewed_sources_that_depend_on_each_other_still_converge)
{
    FOR_SEEDS (seed) {
        planted data = switches(seed, 4000, 0.2);
        for (int64_t row = 0; row < data.x.rows; row += 2)
            for (int col = 0; col < 4; col++)
                *at(data.sources, row, col) *= 0.6;
        matrix x = product(data.sources, transposed(data.mixing));
        const ica_model *model = fast_ica(x);
        assert_flags(model, ica_model_flags(model) & ~ICA_FLAG_NOT_CONVERGED);
        assert_at_most(fastica_residual(sources_of(model, 0, x, NONE), NONE, &contrasts[LOGCOSH]),
                       1e-5);
    }
}

/* Like EEG, they have too few independent rows to refute any turn by their fourth moments. */
TEST(slow_dependent_sources_with_many_values_are_not_turned)
{
    enum { ROWS = 4000, SOURCES = 8 };
    generator random = {1};
    matrix slow = random_normals(&random, ROWS, SOURCES), x = zeros(ROWS, SOURCES);
    FOR_CELLS (rows_of(slow, 1, ROWS - 1), row, col)
        *at(slow, row + 1, col) = 0.97 * *at(slow, row, col) + 0.243 * *at(slow, row + 1, col);
    FOR_CELLS (x, row, col) {
        double own = *at(slow, row, col), next = *at(slow, row, (col + 1) % SOURCES);
        *at(x, row, col) = own * (1 + 0.15 * next + 0.075 * own);
    }
    assert_at_most(value_of(fast_ica(x), 0, "residual"), 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(yes_no_sources_are_recovered_at_a_stationary_point),
        LISTED(every_rotation_finds_them_even_where_its_contrast_is_blind),
        LISTED(skewed_sources_that_depend_on_each_other_still_converge),
        LISTED(slow_dependent_sources_with_many_values_are_not_turned),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
