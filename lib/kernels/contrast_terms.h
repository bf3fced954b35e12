/* The contrasts' formulas, with their first two derivatives.
 *
 * The CPU's kernels and the GPU's both include this once for each precision, so it has no guard.
 * The includer supplies `real`, `vec`, INLINE, LOG2_E and the four primitives used here. */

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
