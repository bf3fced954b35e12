/* The contrasts of ICA, with their first two derivatives. */
#ifndef ICAI_CONTRASTS_H
#define ICAI_CONTRASTS_H

#include "kernels/elementary.h"

#include "kernels/contrast_terms.h"

/* In several short loops, of which a processor can overlap many more turns than of one long one. */
INLINE void contrast_column(icai_contrast_kind kind, bool weighted, vec *y, const vec *weights,
                            int64_t vectors, vec *scores, vec *derivatives,
                            icai_contrast_sums *sums, icai_lookahead *ahead)
{
    column decay;
    for (int64_t v = 0; (kind == ICAI_LOGCOSH || kind == ICAI_EXP) && v < vectors; v++)
        decay[v] = decay_at(kind, y[v]);
    vec value = {0}, derivative = {0}, fourth = {0};
    for (int64_t v = 0; kind == ICAI_LOGCOSH && weighted && v < vectors; v++)
        value += weights[v] * small_logarithm(decay[v]);
    /* Without weights the decays are multiplied up, and one logarithm serves the column. */
    static_assert(ICAI_TILE / LANES < EXPONENT_BIAS - 1, "a product of halves could underflow");
    bool multiplied = kind == ICAI_LOGCOSH && !weighted;
    vec product = splat(1);
    look_ahead_for(ahead, vectors);
    for (int64_t v = 0; v < vectors; v++) {
        vec weight = splat(1), square = y[v] * y[v];
        if (weighted)
            weight = weights[v];
        contrast_terms terms = terms_at(kind, y[v], &decay[v]);
        if (multiplied)
            product *= decay[v];
        value += weight * terms.value;
        derivative += weight * terms.derivative;
        fourth += weight * square * square;
        if (derivatives) {
            derivatives[v] = weight * (terms.derivative + (real)icai_derivative_at_zero(kind));
            y[v] = square;
        }
        scores[v] = weight * terms.score;
    }
    if (multiplied)
        value += logarithm(product);
    sums->value += lane_sum(value);
    sums->derivative += lane_sum(derivative);
    sums->fourth += lane_sum(fourth);
}

INLINE void contrast_columns(icai_contrast_kind kind, column *y, int64_t cols, const vec *weights,
                             int64_t rows, column *scores, column *derivatives,
                             icai_contrast_sums *sums, icai_lookahead *ahead)
{
    icai_lookahead own = *ahead;
    for (int64_t i = 0; i < cols; i++) {
        vec *own_derivatives = derivatives ? derivatives[i] : nullptr;
        if (weights)
            contrast_column(kind, true, y[i], weights, rows / LANES, scores[i], own_derivatives,
                            sums + i, &own);
        else
            contrast_column(kind, false, y[i], nullptr, rows / LANES, scores[i], own_derivatives,
                            sums + i, &own);
    }
    *ahead = own;
}

static void contrast(icai_contrast_kind kind, void *y, int64_t cols, const void *weights,
                     int64_t rows, void *scores, void *derivatives, icai_contrast_sums *sums,
                     icai_lookahead *ahead)
{
    if (kind == ICAI_LOGCOSH)
        contrast_columns(ICAI_LOGCOSH, y, cols, weights, rows, scores, derivatives, sums, ahead);
    else if (kind == ICAI_KURTOSIS)
        contrast_columns(ICAI_KURTOSIS, y, cols, weights, rows, scores, derivatives, sums, ahead);
    else if (kind == ICAI_EXP)
        contrast_columns(ICAI_EXP, y, cols, weights, rows, scores, derivatives, sums, ahead);
    else if (kind == ICAI_SKEW)
        contrast_columns(ICAI_SKEW, y, cols, weights, rows, scores, derivatives, sums, ahead);
    else
        contrast_columns(ICAI_VARIANCE, y, cols, weights, rows, scores, derivatives, sums, ahead);
}

#endif
