/* The contrasts of ICA, with their first two derivatives. */
#ifndef ICAI_CONTRASTS_H
#define ICAI_CONTRASTS_H

#include "kernels/elementary.h"

/* The one exponential that a contrast needs. For log cosh it is (1 + exp(-2|y|)) / 2, which is also
 * cosh y / exp|y| and 1 / (1 + tanh|y|). */
INLINE vec decay_at(icai_contrast_kind kind, vec y)
{
    if (kind == ICAI_EXP)
        return power_of_two(y * y * (-LOG2_E / 2));
    return power_of_two(magnitude(y) * (-2 * LOG2_E)) * (real)0.5 + (real)0.5;
}

/* G(y), but for the logarithm in log cosh; g(y); and g'(y) - g'(0). */
typedef struct contrast_terms {
    vec value, score, derivative;
} contrast_terms;

INLINE contrast_terms terms_at(icai_contrast_kind kind, vec y, const vec *decay)
{
    vec square = y * y;
    if (kind == ICAI_VARIANCE)
        return (contrast_terms){square / 2, y, splat(0)};
    if (kind == ICAI_SKEW)
        return (contrast_terms){square * y * ((real)1 / 3), square, 2 * y};
    if (kind == ICAI_KURTOSIS)
        return (contrast_terms){square * square / 4, square * y, 3 * square};
    if (kind == ICAI_EXP)
        return (contrast_terms){1 - *decay, y * *decay, (1 - square) * *decay - 1};
    vec tanh_size = 1 / *decay - 1;
    return (contrast_terms){magnitude(y), with_sign_of(y, tanh_size), -(tanh_size * tanh_size)};
}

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
