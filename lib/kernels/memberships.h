/* From costs to fuzzy memberships, and from those to the weights of a fit. */
#ifndef ICAI_KERNEL_MEMBERSHIPS_H
#define ICAI_KERNEL_MEMBERSHIPS_H

#include "kernels/elementary.h"

#include <float.h>

/* Smaller shares become 0: they change no sum, but their products would be subnormal and slow. */
static const double LEAST_SHARE = 1e-20;

INLINE vec flushed(vec share)
{
    return CHOOSE(share < LEAST_SHARE, splat(0), share);
}

/* base^exponent, for base in [0, 1] and a positive exponent. */
INLINE vec raised(vec base, double exponent)
{
    if (exponent == 1)
        return base;
    return power_of_two(logarithm(greater(splat(DBL_MIN), base)) * (LOG2_E * exponent));
}

INLINE vec least_cost(column *costs, int64_t clusters, int64_t v)
{
    vec least = costs[0][v];
    for (int64_t c = 1; c < clusters; c++)
        least = lesser(least, costs[c][v]);
    return least;
}

/* Returns the sum over the clusters of u log u. */
INLINE vec softmax(column *costs, int64_t clusters, int64_t v, vec weight, column *fit)
{
    vec least = least_cost(costs, clusters, v), sum = {0}, weighted_exponents = {0};
    for (int64_t c = 0; c < clusters; c++) {
        vec exponent = greater(splat(LEAST_POWER), least - costs[c][v]);
        costs[c][v] = flushed(power_of_two(exponent * LOG2_E));
        sum += costs[c][v];
        weighted_exponents += costs[c][v] * exponent;
    }
    vec unit = 1 / sum;
    for (int64_t c = 0; c < clusters; c++) {
        costs[c][v] *= unit;
        fit[c][v] = weight * costs[c][v];
    }
    return weighted_exponents * unit - logarithm(sum);
}

/* With q = least / cost, u = q^(1/(m-1)) / sum, and so u^m = u q sum^(1-m). Costs of 0 are raised
 * to the same tiny number, so that their clusters share the row. */
INLINE void inverse_powers(column *costs, int64_t clusters, double m, int64_t v, vec weight,
                           column *fit)
{
    vec least = greater(splat(DBL_MIN), least_cost(costs, clusters, v)), sum = {0};
    for (int64_t c = 0; c < clusters; c++) {
        fit[c][v] = least / greater(splat(DBL_MIN), costs[c][v]);
        costs[c][v] = flushed(raised(fit[c][v], 1 / (m - 1)));
        sum += costs[c][v];
    }
    vec unit = 1 / sum, common = weight * raised(unit, m - 1);
    for (int64_t c = 0; c < clusters; c++) {
        costs[c][v] *= unit;
        fit[c][v] *= costs[c][v] * common;
    }
}

static double memberships(double *costs, int64_t clusters, double fuzzifier, const double *weights,
                          int64_t rows, double *fit)
{
    const vec *weight = (const vec *)weights;
    vec entropy = {0};
    for (int64_t v = 0; v < rows / LANES; v++)
        if (fuzzifier > 1)
            inverse_powers((column *)costs, clusters, fuzzifier, v, weight[v], (column *)fit);
        else
            entropy += weight[v] * softmax((column *)costs, clusters, v, weight[v], (column *)fit);
    return lane_sum(entropy);
}

static double weigh(const double *shares, int64_t clusters, double fuzzifier, const double *weights,
                    int64_t rows, double *fit)
{
    vec entropy = {0};
    for (int64_t c = 0; c < clusters; c++)
        for (int64_t v = 0; v < rows / LANES; v++) {
            vec u = ((const column *)shares)[c][v], weighted = ((const vec *)weights)[v] * u;
            if (fuzzifier > 1)
                weighted *= raised(u, fuzzifier - 1);
            else
                entropy += weighted * logarithm(greater(splat(DBL_MIN), u));
            ((column *)fit)[c][v] = weighted;
        }
    return lane_sum(entropy);
}

#endif
