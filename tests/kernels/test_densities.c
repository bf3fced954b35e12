/* The kernels for mixtures of generalized Gaussians against libm, through each table of kernels. */
#include <float.h>

#include "kernels/kernels.h"
#include "sets.h"

static const icai_term terms[ICAI_TERMS] = {
    {-1.5, -0.75, 0.5, 1}, {0.25, 0, 16, 1.375}, {-2, 1.5, 2, 2}};

typedef union column {
    alignas(64) float narrow[ICAI_TILE];
    double wide[ICAI_TILE];
} column;

static void put(const icai_kernels *kernels, column *values, int row, double value)
{
    if (kernels->size == sizeof(float))
        values->narrow[row] = (float)value;
    else
        values->wide[row] = value;
}

/* Returns the cost. */
static double expected_features(double y, double features[ICAI_TERMS][ICAI_FEATURES])
{
    long double parts[ICAI_TERMS], density = 0;
    for (int t = 0; t < ICAI_TERMS; t++) {
        double size = fabs(terms[t].beta * (y - terms[t].mu));
        density += parts[t] = expl(terms[t].log_height - pow(size, terms[t].rho));
    }
    for (int t = 0; t < ICAI_TERMS; t++) {
        double a = terms[t].beta * (y - terms[t].mu), u = (double)(parts[t] / density);
        features[t][ICAI_SHARE] = u;
        features[t][ICAI_POWER] = u * pow(fabs(a), terms[t].rho);
        features[t][ICAI_SLOPE] = features[t][ICAI_POWER] / a;
        features[t][ICAI_POWER_LOG] = features[t][ICAI_POWER] * log(fabs(a));
    }
    return -(double)logl(density);
}

static void assert_accurate_at(const icai_kernels *kernels, double y, double epsilon)
{
    static column room[ICAI_DENSITY_SCRATCH];
    const double weight = 0.25;
    column values = {.wide = {}}, weights = {.wide = {}}, costs = {.wide = {}};
    put(kernels, &values, 0, y);
    put(kernels, &weights, 0, weight);
    icai_density_sums sums = {};
    double products[ICAI_SHAPE][ICAI_SHAPE] = {}, features[ICAI_TERMS][ICAI_FEATURES], score = 0;
    kernels->density_costs(terms, &values, 1, ICAI_STRIP, room, costs.wide);
    kernels->density_scores(terms, &values, 1, &weights, ICAI_STRIP, room, &sums, *products,
                            &(icai_lookahead){});

    double cost = expected_features(y, features), size = fmax(1, fabs(cost));
    double error = 16 * epsilon * size;
    assert_near(costs.wide[0], cost, error);
    assert_near(sums.cost / weight, cost, error);
    assert_near(sums.first / weight, y, 0);
    assert_near(sums.second / weight, y * y, epsilon * y * y);
    for (int a = 0; a < ICAI_SHAPE; a++) {
        double own = features[a / ICAI_FEATURES][a % ICAI_FEATURES];
        assert_near(sums.features[a / ICAI_FEATURES][a % ICAI_FEATURES] / weight, own,
                    error * size);
        for (int b = 0; b <= a; b++)
            assert_near(products[a][b] / weight,
                        own * features[b / ICAI_FEATURES][b % ICAI_FEATURES],
                        error * size * size * size);
    }
    for (int t = 0; t < ICAI_TERMS; t++)
        score += terms[t].beta * terms[t].rho * features[t][ICAI_SLOPE];
    assert_near((kernels->size == sizeof(float) ? values.narrow[0] : values.wide[0]) / weight,
                score, 16 * error);
}

TEST(costs_scores_and_features_are_within_a_few_roundings_of_libm)
{
    for (int set = 0; use_instruction_set(set); set++)
        for (int step = 0; step < 1200; step++) {
            /* From 1e-3 to 1e3, in both signs. */
            double y = (float)((step % 2 ? -1 : 1) * pow(10, step / 200.0 - 3));
            describe("set %d at %.9g", set, y);
            assert_accurate_at(icai_kernels_for(context(), ICA_FLOAT32), y, FLT_EPSILON);
            assert_accurate_at(icai_kernels_for(context(), ICA_FLOAT64), y, DBL_EPSILON);
        }
}

TEST(the_log_of_a_mixture_survives_costs_that_exp_cannot_hold)
{
    column costs[2], out;
    for (int set = 0; use_instruction_set(set); set++) {
        for (int row = 0; row < ICAI_TILE; row++) {
            costs[0].wide[row] = 1000;
            costs[1].wide[row] = 1000 + row * row / 100.0;
        }
        icai_kernels_for(context(), ICA_FLOAT64)->log_mixture(costs->wide, 2, ICAI_TILE, out.wide);
        for (int row = 0; row < ICAI_TILE; row++)
            assert_near(out.wide[row], log1p(exp(-row * row / 100.0)) - 1000, 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(costs_scores_and_features_are_within_a_few_roundings_of_libm),
        LISTED(the_log_of_a_mixture_survives_costs_that_exp_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
