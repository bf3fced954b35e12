/* The contrasts of ICA by name, and what a pass sums of each. Also compiled as CUDA. */
#ifndef ICAI_CONTRAST_KIND_H
#define ICAI_CONTRAST_KIND_H

/* G, whose derivative g is the score. */
typedef enum icai_contrast_kind {
    ICAI_LOGCOSH,  /* log cosh y */
    ICAI_KURTOSIS, /* y^4 / 4 */
    ICAI_EXP,      /* 1 - exp(-y^2 / 2) */
    ICAI_SKEW,     /* y^3 / 3 */
    ICAI_VARIANCE  /* y^2 / 2, whose scores give covariances */
} icai_contrast_kind;

static inline double icai_derivative_at_zero(icai_contrast_kind contrast)
{
    return contrast == ICAI_KURTOSIS || contrast == ICAI_SKEW ? 0 : 1;
}

/* Weighted sums over one column, to each of which a row of zeros adds nothing. */
typedef struct icai_contrast_sums {
    double value;      /* G(y) */
    double derivative; /* g'(y) - g'(0) */
    double fourth;     /* y^4 */
} icai_contrast_sums;

#endif
