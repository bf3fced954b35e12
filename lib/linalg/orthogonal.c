#include "linalg/orthogonal.h"

#include "linalg/stepwise_svd.h"

#include <math.h>

/* About sqrt(DBL_EPSILON): eigenvalues of a a' above this share keep half their digits. */
constexpr double LEAST_FOR_GRAM = 1e-8;

/* For Newton-Schulz steps. A step takes D to (D^3 - 3 D^2) / 4: from 0.5 to under 0.22, and from
 * 1e-7 to under 1e-14. */
constexpr double NEAR_ENOUGH = 0.5;
constexpr double LAST_STEP = 1e-7;

/* The inverse root then leaves a D of about DBL_EPSILON / 1e-10, which two steps remove. */
constexpr double LEAST_FOR_INVERSE_ROOT = 1e-10;

/* On random matrices, steps take half the time of the inverse root at order 50, the same at 128,
 * and twice at 384. */
constexpr int64_t MOST_ROWS_FOR_STEPS = 128;

/* The least singular value, over the largest, that the first steps are scaled for. Smaller ones
 * grow 1.5 times in each plain step, so the limit on those serves down to 1e-6. */
constexpr double FIRST_GUESS = 0.01;
constexpr int MOST_STEPS = 30;

/* From here on, a plain step gains nearly as much as a scaled one. */
constexpr double LAST_GUESS = 0.99;

double icai_distance_from_identity(icai_mat a)
{
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t j = 0; j < a.cols; j++) {
            double distance = fabs(ICAI_AT(a, i, j) - (i == j));
            largest = distance > largest ? distance : largest;
        }
    return largest;
}

int64_t icai_count_above(icai_mat descending, double floor)
{
    int64_t count = 0;
    while (count < descending.cols && ICAI_AT(descending, 0, count) > floor)
        count++;
    return count;
}

icai_mat icai_principal_whitener(icai_call *call, icai_eigen covariance, int64_t count)
{
    icai_mat deviations = icai_roots(call, icai_col_range(covariance.values, 0, count));
    return icai_scale_rows_cols(call, icai_reciprocals(call, deviations),
                                icai_row_range(covariance.vectors, 0, count), ICAI_NONE);
}

icai_mat icai_inverse_root(icai_call *call, icai_eigen covariance)
{
    return icai_product(call, icai_transposed(covariance.vectors),
                        icai_principal_whitener(call, covariance, covariance.values.cols));
}

/* Keeps the axes that have ten digits, and finds the rest from what those leave of `a`. */
static icai_eigen refine_weak_axes(icai_call *call, icai_mat a, icai_eigen axes)
{
    int64_t count = icai_count_above(axes.values, 1e-6 * axes.values.values[0]);
    if (count == 0)
        return axes;
    icai_mat turned = icai_product(call, axes.vectors, a);
    icai_mat weak = icai_row_range(axes.vectors, count, a.rows - count);
    icai_mat rest = icai_deflated(call, icai_row_range(turned, count, weak.rows),
                                  icai_unit_rows(call, icai_row_range(turned, 0, count)));
    double size = icai_bring_near_one(rest);
    icai_eigen within = icai_left_axes(call, rest);
    icai_assign(icai_col_range(axes.values, count, weak.rows),
                icai_scaled(call, within.values, size * size));
    icai_assign(weak, icai_product(call, within.vectors, weak));
    return axes;
}

icai_eigen icai_left_axes(icai_call *call, icai_mat a)
{
    icai_eigen quick = icai_eigen_of(call, icai_product_t(call, a, a));
    if (icai_count_above(quick.values, LEAST_FOR_GRAM * quick.values.values[0]) == a.rows)
        return quick;
    /* An SVD by steps would begin again, and find right vectors that are not wanted. */
    if (icai_svd_goes_by_steps(a))
        return refine_weak_axes(call, a, quick);
    icai_svd svd = icai_svd_of(call, a);
    return (icai_eigen){icai_scale_rows_cols(call, ICAI_NONE, svd.values, svd.values),
                        icai_transposed(svd.left)};
}

/* The largest sum of magnitudes in a row, which bounds every eigenvalue, of a - shift I. */
static double spectral_bound(icai_mat a, double shift)
{
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        double sum = 0;
        for (int64_t j = 0; j < a.cols; j++)
            sum += fabs(ICAI_AT(a, i, j) - (i == j ? shift : 0));
        largest = sum > largest || isnan(sum) ? sum : largest;
    }
    return largest;
}

/* Leaves the singular vectors, and takes each singular value s to f s (3 - f^2 s^2) / 2. */
static icai_mat newton_schulz(icai_call *call, icai_mat a, icai_mat gram, double f)
{
    icai_mat factor = icai_scaled(call, gram, -f * f * f / 2);
    for (int64_t i = 0; i < factor.rows; i++)
        ICAI_AT(factor, i, i) += 3 * f / 2;
    return icai_product(call, factor, a);
}

icai_mat icai_more_orthonormal(icai_call *call, icai_mat a)
{
    icai_mat gram = icai_product_t(call, a, a);
    return newton_schulz(call, a, gram, sqrt((double)a.rows / icai_sum(icai_diagonal(gram))));
}

/* (a a')^-1/2 a, which is nearly orthonormal. False if `a` is too singular for that. */
static bool approach_by_root(icai_call *call, icai_mat gram, icai_mat a)
{
    icai_eigen eigen = icai_eigen_of(call, gram);
    if (icai_count_above(eigen.values, LEAST_FOR_INVERSE_ROOT * eigen.values.values[0]) < a.rows)
        return false;
    icai_assign(a, icai_product(call, icai_inverse_root(call, eigen), a));
    return true;
}

/* The same by products alone, which workers can do side by side. Steps that are scaled for singular
 * values from `least` to 1 raise that bound up to 2.6 times each (Chen and Chow 2014). */
static bool approach_by_steps(icai_call *call, icai_mat gram, icai_mat a)
{
    double largest = spectral_bound(gram, 0);
    if (!isnormal(largest))
        return false;
    icai_scale(a, 1 / sqrt(largest));
    for (double least = FIRST_GUESS; least < LAST_GUESS;) {
        icai_mark mark = icai_here(call);
        double f = sqrt(3 / (1 + least + least * least));
        icai_assign(a, newton_schulz(call, a, icai_product_t(call, a, a), f));
        least = f * least * (3 - icai_square(f * least)) / 2;
        icai_rewind(call, mark);
    }
    return true;
}

/* With D = a a' - I, a plain Newton-Schulz step about squares D, for two products. The SVD is left
 * to matrices that are nearly singular. */
icai_mat icai_orthonormal(icai_call *call, icai_mat a)
{
    icai_mat result = icai_copy(call, a);
    for (int step = 0; step < MOST_STEPS; step++) {
        icai_mark mark = icai_here(call);
        icai_mat gram = icai_product_t(call, result, result);
        double excess = spectral_bound(gram, 1);
        if (step > 0 || excess < NEAR_ENOUGH)
            icai_assign(result, newton_schulz(call, result, gram, 1));
        else if (!(a.rows > MOST_ROWS_FOR_STEPS ? approach_by_root : approach_by_steps)(call, gram,
                                                                                        result))
            break;
        icai_rewind(call, mark);
        if (excess < LAST_STEP)
            return result;
    }
    icai_svd svd = icai_svd_of(call, a);
    return icai_product(call, svd.left, svd.right);
}

/* Twice, since once leaves a trace when little of `a` remains. */
icai_mat icai_deflated(icai_call *call, icai_mat a, icai_mat basis)
{
    for (int round = 0; round < 2; round++)
        a = icai_plus(call, a, -1, icai_product(call, icai_product_t(call, a, basis), basis));
    return a;
}

icai_mat icai_row_lengths(icai_call *call, icai_mat a)
{
    icai_mat lengths = icai_zeros(call, 1, a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        lengths.values[i] = icai_length(icai_row(a, i));
    return lengths;
}

icai_mat icai_unit_rows(icai_call *call, icai_mat a)
{
    return icai_scale_rows_cols(call, icai_reciprocals(call, icai_row_lengths(call, a)), a,
                                ICAI_NONE);
}
