/* From costs to fuzzy memberships, and from those to the weights of a fit. */
#ifndef ICAI_KERNEL_MEMBERSHIPS_H
#define ICAI_KERNEL_MEMBERSHIPS_H

#include "kernels/elementary.h"

#include <float.h>

/* Smaller shares become 0: they change no sum, but their products would be subnormal and slow. */
constexpr double LEAST_SHARE = 1e-20;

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

/* These go down one column at a time, so that no row's steps wait on each other. */

INLINE void find_least(const column *costs, int64_t clusters, int64_t vectors, vec *least)
{
    memcpy(least, costs[0], (size_t)vectors * sizeof *least);
    for (int64_t c = 1; c < clusters; c++)
        for (int64_t v = 0; v < vectors; v++)
            least[v] = lesser(least[v], costs[c][v]);
}

static double softmax(column *costs, int64_t clusters, const vec *weights, int64_t vectors,
                      column *fit)
{
    column least, sum = {0}, weighted_exponents = {0};
    find_least((const column *)costs, clusters, vectors, least);
    for (int64_t c = 0; c < clusters; c++)
        for (int64_t v = 0; v < vectors; v++) {
            vec exponent = greater(splat(LEAST_POWER), least[v] - costs[c][v]);
            vec share = costs[c][v] = flushed(power_of_two(exponent * LOG2_E));
            sum[v] += share;
            weighted_exponents[v] += share * exponent;
        }
    vec entropy = {0};
    for (int64_t v = 0; v < vectors; v++) {
        vec unit = 1 / sum[v];
        entropy += weights[v] * (weighted_exponents[v] * unit - logarithm(sum[v]));
        for (int64_t c = 0; c < clusters; c++) {
            costs[c][v] *= unit;
            fit[c][v] = weights[v] * costs[c][v];
        }
    }
    return lane_sum(entropy);
}

/* With q = least / cost, u = q^(1/(m-1)) / sum, and so u^m = u q sum^(1-m). Costs of 0 are raised
 * to the same tiny number, so that their clusters share the row. */
static void inverse_powers(column *costs, int64_t clusters, double m, const vec *weights,
                           int64_t vectors, column *fit)
{
    column least, sum = {0};
    double exponent = 1 / (m - 1);
    find_least((const column *)costs, clusters, vectors, least);
    for (int64_t c = 0; c < clusters; c++)
        for (int64_t v = 0; v < vectors; v++) {
            vec ratio = fit[c][v] =
                greater(splat(DBL_MIN), least[v]) / greater(splat(DBL_MIN), costs[c][v]);
            sum[v] += costs[c][v] = flushed(raised(ratio, exponent));
        }
    for (int64_t v = 0; v < vectors; v++) {
        vec unit = 1 / sum[v], common = weights[v] * raised(unit, m - 1);
        for (int64_t c = 0; c < clusters; c++) {
            costs[c][v] *= unit;
            fit[c][v] *= costs[c][v] * common;
        }
    }
}

static double memberships(double *costs, int64_t clusters, double fuzzifier, const double *weights,
                          int64_t rows, double *fit)
{
    if (fuzzifier <= 1)
        return softmax((column *)costs, clusters, (const vec *)weights, rows / LANES,
                       (column *)fit);
    inverse_powers((column *)costs, clusters, fuzzifier, (const vec *)weights, rows / LANES,
                   (column *)fit);
    return 0;
}

static void log_mixture(const double *costs, int64_t clusters, int64_t rows, double *out)
{
    column least, sum = {0};
    find_least((const column *)costs, clusters, rows / LANES, least);
    for (int64_t c = 0; c < clusters; c++)
        for (int64_t v = 0; v < rows / LANES; v++)
            sum[v] += power_of_two((least[v] - ((const column *)costs)[c][v]) * LOG2_E);
    for (int64_t v = 0; v < rows / LANES; v++)
        ((vec *)out)[v] = logarithm(sum[v]) - least[v];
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
