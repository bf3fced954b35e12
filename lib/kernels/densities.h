/* Mixtures of generalized Gaussians: each value's cost, and all its derivatives. */
#ifndef ICAI_KERNEL_DENSITIES_H
#define ICAI_KERNEL_DENSITIES_H

#include "kernels/elementary.h"
#include "kernels/products.h"

#include <math.h>

/* Added to |a|, so that it has a logarithm. Even its square is a normal float32. */
static const real LEAST_SIZE = (real)1e-18;

/* One source's terms, for a = beta (y - mu). Each step below is a short loop down the column, since
 * a processor can overlap many more turns of those than of one long one. */
typedef struct term_columns {
    column logs[ICAI_TERMS];   /* log |a| */
    column slopes[ICAI_TERMS]; /* sign(a) |a|^(rho - 1) */
    column powers[ICAI_TERMS]; /* |a|^rho */
    column shares[ICAI_TERMS]; /* the term over the largest term */
    column totals;             /* of those shares */
    column costs;              /* minus the log of the density */

    column row_values;                          /* each row's cost so far, or its weight's root */
    column features[ICAI_TERMS][ICAI_FEATURES]; /* only for their products */
} term_columns;

static_assert(sizeof(term_columns) == ICAI_DENSITY_SCRATCH * sizeof(column));

INLINE void raise_term(const icai_term *term, const vec *y, int64_t vectors, term_columns *out,
                       int t)
{
    real beta = (real)term->beta, shift = (real)(term->beta * term->mu);
    real exponent = (real)((term->rho - 1) * LOG2_E);
    for (int64_t v = 0; v < vectors; v++)
        out->logs[t][v] = logarithm(magnitude(y[v] * beta - shift) + LEAST_SIZE);
    for (int64_t v = 0; v < vectors; v++) {
        vec a = y[v] * beta - shift;
        vec slope = with_sign_of(a, moderate_power_of_two(out->logs[t][v] * exponent));
        out->slopes[t][v] = slope;
        out->powers[t][v] = slope * a;
    }
}

INLINE void mix_terms(const icai_term *terms, const vec *y, int64_t vectors, term_columns *out)
{
    real heights[ICAI_TERMS];
    for (int t = 0; t < ICAI_TERMS; t++) {
        raise_term(&terms[t], y, vectors, out, t);
        heights[t] = (real)terms[t].log_height;
    }
    for (int64_t v = 0; v < vectors; v++) {
        vec costs[ICAI_TERMS], least, total = {0};
        UNROLL
        for (int t = 0; t < ICAI_TERMS; t++) {
            costs[t] = out->powers[t][v] - heights[t];
            least = t == 0 ? costs[t] : lesser(least, costs[t]);
        }
        UNROLL
        for (int t = 0; t < ICAI_TERMS; t++) {
            vec share = out->shares[t][v] = power_of_two((least - costs[t]) * LOG2_E);
            total += share;
        }
        out->totals[v] = total;
        out->costs[v] = least;
    }
    for (int64_t v = 0; v < vectors; v++)
        out->costs[v] -= logarithm(out->totals[v]);
}

static void density_costs(const icai_term *terms, const void *y, int64_t cols, int64_t rows,
                          void *scratch, double *cost)
{
    term_columns *own = scratch;
    memset(own->row_values, 0, sizeof own->row_values);
    for (int64_t i = 0; i < cols; i++) {
        mix_terms(terms + i * ICAI_TERMS, ((const column *)y)[i], rows / LANES, own);
        for (int64_t v = 0; v < rows / LANES; v++)
            own->row_values[v] += own->costs[v];
    }
    for (int64_t j = 0; j < rows; j++)
        cost[j] += ((const real *)own->row_values)[j];
}

/* One term's features at one place, times u, which is its part of the density and any weight. */
INLINE void features_at(const term_columns *own, int t, int64_t v, vec u, vec out[ICAI_FEATURES])
{
    out[ICAI_SHARE] = u;
    out[ICAI_SLOPE] = u * own->slopes[t][v];
    out[ICAI_POWER] = u * own->powers[t][v];
    out[ICAI_POWER_LOG] = out[ICAI_POWER] * own->logs[t][v];
}

INLINE void sum_features(const icai_term *terms, const term_columns *own, const vec *weights,
                         int64_t vectors, vec *y, icai_density_sums *sums, icai_lookahead *ahead)
{
    vec features[ICAI_TERMS][ICAI_FEATURES] = {0}, cost = {0}, first = {0}, second = {0};
    real gains[ICAI_TERMS];
    for (int t = 0; t < ICAI_TERMS; t++)
        gains[t] = (real)(terms[t].beta * terms[t].rho);
    for (int64_t v = 0; v < vectors; v++) {
        look_ahead(ahead);
        vec unit = weights[v] / own->totals[v], weighted = weights[v] * y[v], score = {0};
        cost += weights[v] * own->costs[v];
        first += weighted;
        second += weighted * y[v];
        UNROLL
        for (int t = 0; t < ICAI_TERMS; t++) {
            vec here[ICAI_FEATURES];
            features_at(own, t, v, unit * own->shares[t][v], here);
            score += gains[t] * here[ICAI_SLOPE];
            UNROLL
            for (int f = 0; f < ICAI_FEATURES; f++)
                features[t][f] += here[f];
        }
        y[v] = score;
    }
    sums->cost += lane_sum(cost);
    sums->first += lane_sum(first);
    sums->second += lane_sum(second);
    UNROLL
    for (int t = 0; t < ICAI_TERMS; t++) {
        UNROLL
        for (int f = 0; f < ICAI_FEATURES; f += CROSS_WIDTH)
            add_lane_sums(features[t] + f, CROSS_WIDTH, sums->features[t] + f);
    }
}

static void multiply_features(term_columns *own, int64_t rows, double *products,
                              icai_lookahead *ahead)
{
    for (int64_t v = 0; v < rows / LANES; v++) {
        vec unit = own->row_values[v] / own->totals[v];
        UNROLL
        for (int t = 0; t < ICAI_TERMS; t++) {
            vec here[ICAI_FEATURES];
            features_at(own, t, v, unit * own->shares[t][v], here);
            UNROLL
            for (int f = 0; f < ICAI_FEATURES; f++)
                own->features[t][f][v] = here[f];
        }
    }
    gram(own->features, ICAI_SHAPE, rows, products, ahead);
}

static void density_scores(const icai_term *terms, void *y, int64_t cols, const void *weights,
                           int64_t rows, void *scratch, icai_density_sums *sums, double *products,
                           icai_lookahead *ahead)
{
    icai_lookahead next = *ahead;
    term_columns *own = scratch;
    for (int64_t j = 0; products && j < rows; j++)
        ((real *)own->row_values)[j] = (real)sqrt(((const real *)weights)[j]);
    for (int64_t i = 0; i < cols; i++, terms += ICAI_TERMS) {
        mix_terms(terms, ((column *)y)[i], rows / LANES, own);
        sum_features(terms, own, weights, rows / LANES, ((column *)y)[i], sums + i, &next);
        if (products)
            multiply_features(own, rows, products + i * ICAI_SHAPE * ICAI_SHAPE,
                              &(icai_lookahead){});
    }
    *ahead = next;
}

#endif
