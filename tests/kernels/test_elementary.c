/* The kernels' own exponential and logarithm against libm, through each table of kernels. */
#include <float.h>

#include "kernels/kernels.h"
#include "sets.h"

typedef struct contrast_at {
    double value, score, derivative;
} contrast_at;

/* One value in the first row of a tile, and zeros, which add nothing, in the rest. */
static contrast_at evaluate(const icai_kernels *kernels, icai_contrast_kind kind, double y,
                            int weighted)
{
    alignas(64) union {
        float narrow[ICAI_TILE];
        double wide[ICAI_TILE];
    } values = {.wide = {0}}, weights = {.wide = {0}}, scores;
    int narrow = kernels->size == sizeof(float);
    if (narrow) {
        values.narrow[0] = (float)y;
        weights.narrow[0] = 1;
    } else {
        values.wide[0] = y;
        weights.wide[0] = 1;
    }
    icai_contrast_sums sums = {0};
    kernels->contrast(kind, &values, 1, weighted ? &weights : NULL, ICAI_STRIP, &scores, NULL,
                      &sums, &(icai_lookahead){0});
    return (contrast_at){sums.value, narrow ? scores.narrow[0] : scores.wide[0],
                         sums.derivative + icai_derivative_at_zero(kind)};
}

static void assert_contrasts_accurate(const icai_kernels *kernels, double epsilon)
{
    for (int step = 0; step < 8000; step++) {
        /* From 1e-8 to 1e8, in both signs. */
        double y = (float)((step % 2 ? -1 : 1) * pow(10, step / 500.0 - 8));
        double size = fabs(y);
        int weighted = step / 2 % 2;
        describe("float%d at %.9g", 8 * (int)kernels->size, y);

        contrast_at found = evaluate(kernels, ICAI_LOGCOSH, y, weighted);
        assert_near(found.value, size + log1p(expm1(-2 * size) / 2), 3 * epsilon * fmax(size, 1));
        assert_near(found.score, tanh(y), 3 * epsilon);
        assert_near(found.derivative, contrasts[LOGCOSH].derivative(y), 4 * epsilon);

        found = evaluate(kernels, ICAI_EXP, y, weighted);
        assert_near(found.value, -expm1(-y * y / 2), 3 * epsilon);
        assert_near(found.score, contrasts[EXP].score(y), 3 * epsilon);
        if (size < 1e5) /* a unit variance would need 1e10 rows to reach this */
            assert_near(found.derivative, contrasts[EXP].derivative(y), 4 * epsilon);
    }
}

TEST(contrasts_are_within_a_few_roundings_of_libm)
{
    for (int set = 0; use_instruction_set(set); set++) {
        assert_contrasts_accurate(icai_kernels_for(context(), ICA_FLOAT32), FLT_EPSILON);
        assert_contrasts_accurate(icai_kernels_for(context(), ICA_FLOAT64), DBL_EPSILON);
    }
}

/* Turns two clusters' costs into memberships, and returns the sum of u log u. */
static double share_out(double costs[2][ICAI_TILE], double fuzzifier, double fit[2][ICAI_TILE])
{
    alignas(64) double weights[ICAI_TILE];
    for (int row = 0; row < ICAI_TILE; row++)
        weights[row] = 1;
    return icai_kernels_for(context(), ICA_FLOAT64)
        ->memberships(*costs, 2, fuzzifier, weights, ICAI_TILE, *fit);
}

/* Down to 1e-20, below which the kernel gives 0. */
TEST(small_memberships_keep_their_relative_accuracy)
{
    alignas(64) double costs[2][ICAI_TILE];
    alignas(64) double fit[2][ICAI_TILE];
    for (int set = 0; use_instruction_set(set); set++) {
        for (int row = 0; row < ICAI_TILE; row++) {
            costs[0][row] = 0;
            costs[1][row] = 45.0 * row / ICAI_TILE;
        }
        double entropy = share_out(costs, 0, fit);
        for (int row = 0; row < ICAI_TILE; row++) {
            double gap = 45.0 * row / ICAI_TILE;
            double u = 1 / (1 + exp(gap));
            assert_near(costs[1][row] / u, 1, (4 + gap) * DBL_EPSILON);
            entropy -= u * log(u) + (1 - u) * log1p(-u);
        }
        assert_near(entropy, 0, 1e-14);
    }
}

TEST(memberships_by_a_fuzzifier_match_pow_over_the_range_of_doubles)
{
    alignas(64) double costs[2][ICAI_TILE];
    alignas(64) double fit[2][ICAI_TILE];
    for (int set = 0; use_instruction_set(set); set++) {
        for (int row = 0; row < ICAI_TILE; row++) {
            costs[0][row] = pow(3, row - 40);
            costs[1][row] = costs[0][row] * pow(1.1, row);
        }
        share_out(costs, 2.5, fit);
        for (int row = 0; row < ICAI_TILE; row++) {
            double u = 1 / (1 + pow(1.1, row / 1.5));
            assert_near(costs[1][row] / u, 1, 1e-12);
            assert_near(fit[1][row] / pow(u, 2.5), 1, 1e-12);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(contrasts_are_within_a_few_roundings_of_libm),
        LISTED(small_memberships_keep_their_relative_accuracy),
        LISTED(memberships_by_a_fuzzifier_match_pow_over_the_range_of_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
