/* The contrasts of ICA, with their first two derivatives. */
#ifndef ICAI_CONTRASTS_H
#define ICAI_CONTRASTS_H

#include "kernels/elementary.h"

/* G(y) = value + log(factor), g(y) = score, and g'(y) = g'(0) + slope. */
typedef struct contrast_terms {
    vec value, factor, score, slope;
} contrast_terms;

INLINE contrast_terms terms_at(icai_contrast kind, vec y)
{
    if (kind == ICAI_VARIANCE)
        return (contrast_terms){y * y / 2, splat(1), y, splat(0)};
    if (kind == ICAI_KURTOSIS) {
        vec square = y * y;
        return (contrast_terms){square * square / 4, splat(1), square * y, 3 * square};
    }
    if (kind == ICAI_EXP) {
        vec square = y * y, bell = power_of_two(square * (-LOG2_E / 2));
        return (contrast_terms){1 - bell, splat(1), y * bell, (1 - square) * bell - 1};
    }
    /* One exponential serves all three: with e = exp(-2|y|), cosh y = exp|y| (1 + e) / 2. */
    vec size = magnitude(y);
    vec factor = power_of_two(size * (-2 * LOG2_E)) * (real)0.5 + (real)0.5;
    vec tanh_size = 1 / factor - 1;
    return (contrast_terms){size, factor, with_sign_of(y, tanh_size), -tanh_size * tanh_size};
}

/* Without weights the factors are multiplied up, and one logarithm serves the column. */
_Static_assert(ICAI_TILE / LANES < EXPONENT_BIAS - 1, "a product of halves must not underflow");

INLINE void contrast_column(icai_contrast kind, bool weighted, vec *y, const vec *weights,
                            int64_t vectors, vec *scores, vec *slopes, icai_contrast_sums *sums)
{
    vec value = {0}, slope = {0}, fourth = {0}, product = splat(1);
    for (int64_t v = 0; v < vectors; v++) {
        vec weight = weighted ? weights[v] : splat(1), square = y[v] * y[v];
        contrast_terms terms = terms_at(kind, y[v]);
        if (kind == ICAI_LOGCOSH && weighted)
            terms.value += logarithm(terms.factor);
        else
            product *= terms.factor;
        value += weight * terms.value;
        slope += weight * terms.slope;
        fourth += weight * square * square;
        if (slopes) {
            slopes[v] = weight * (terms.slope + (real)icai_slope_at_zero(kind));
            y[v] = square;
        }
        scores[v] = weight * terms.score;
    }
    if (kind == ICAI_LOGCOSH)
        value += logarithm(product);
    sums->value += lane_sum(value);
    sums->slope += lane_sum(slope);
    sums->fourth += lane_sum(fourth);
}

INLINE void contrast_columns(icai_contrast kind, column *y, int64_t cols, const vec *weights,
                             int64_t rows, column *scores, column *slopes, icai_contrast_sums *sums)
{
    for (int64_t i = 0; i < cols; i++) {
        vec *own_slopes = slopes ? slopes[i] : NULL;
        if (weights)
            contrast_column(kind, true, y[i], weights, rows / LANES, scores[i], own_slopes,
                            sums + i);
        else
            contrast_column(kind, false, y[i], NULL, rows / LANES, scores[i], own_slopes, sums + i);
    }
}

static void contrast(icai_contrast kind, void *y, int64_t cols, const void *weights, int64_t rows,
                     void *scores, void *slopes, icai_contrast_sums *sums)
{
    if (kind == ICAI_LOGCOSH)
        contrast_columns(ICAI_LOGCOSH, y, cols, weights, rows, scores, slopes, sums);
    else if (kind == ICAI_KURTOSIS)
        contrast_columns(ICAI_KURTOSIS, y, cols, weights, rows, scores, slopes, sums);
    else if (kind == ICAI_EXP)
        contrast_columns(ICAI_EXP, y, cols, weights, rows, scores, slopes, sums);
    else
        contrast_columns(ICAI_VARIANCE, y, cols, weights, rows, scores, slopes, sums);
}

#endif
