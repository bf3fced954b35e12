#include "linalg/orthogonal.h"

#include <math.h>

/* About sqrt(DBL_EPSILON): eigenvalues of a a' above this share keep half their digits. */
constexpr double LEAST_FOR_GRAM = 1e-8;

/* For Newton-Schulz steps. A step takes D to (D^3 - 3 D^2) / 4: from 0.5 to under 0.22, and from
 * 1e-7 to under 1e-14. */
constexpr double NEAR_ENOUGH = 0.5;
constexpr double LAST_STEP = 1e-7;

/* The inverse root then leaves a D of about DBL_EPSILON / 1e-10, which two steps remove. */
constexpr double LEAST_FOR_INVERSE_ROOT = 1e-10;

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

icai_eigen icai_left_axes(icai_call *call, icai_mat a)
{
    icai_eigen quick = icai_eigen_of(call, icai_product_t(call, a, a));
    if (icai_count_above(quick.values, LEAST_FOR_GRAM * quick.values.values[0]) == a.rows)
        return quick;
    icai_svd svd = icai_svd_of(call, a);
    return (icai_eigen){icai_scale_rows_cols(call, ICAI_NONE, svd.values, svd.values),
                        icai_transposed(svd.left)};
}

/* The largest sum of magnitudes in a row, which bounds every eigenvalue. */
static double spectral_bound(icai_mat a)
{
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        double sum = 0;
        for (int64_t j = 0; j < a.cols; j++)
            sum += fabs(ICAI_AT(a, i, j));
        largest = sum > largest || isnan(sum) ? sum : largest;
    }
    return largest;
}

/* With D = a a' - I, the Newton-Schulz step a <- (I - D/2) a about squares D, for two products.
 * From further away, (a a')^-1/2 a comes near enough for that, unless it is so singular as to need
 * the SVD. */
icai_mat icai_orthonormal(icai_call *call, icai_mat a)
{
    for (bool factored = false;;) {
        icai_mat gram = icai_product_t(call, a, a),
                 excess = icai_plus(call, gram, -1, icai_identity(call, a.rows));
        double bound = spectral_bound(excess);
        if (bound < NEAR_ENOUGH) {
            a = icai_plus(call, a, -0.5, icai_product(call, excess, a));
            if (bound < LAST_STEP)
                return a;
            continue;
        }
        if (factored)
            break;
        icai_eigen eigen = icai_eigen_of(call, gram);
        if (icai_count_above(eigen.values, LEAST_FOR_INVERSE_ROOT * eigen.values.values[0]) <
            a.rows)
            break;
        a = icai_product(call, icai_inverse_root(call, eigen), a);
        factored = true;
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
