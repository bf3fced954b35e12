#include "linalg/tridiagonal.h"

#include <math.h>

/* Past this order the matrix leaves the nearer caches, and LAPACK's blocked code is faster. */
enum { LARGEST_BY_HAND = 128 };

/* Each pivot over its shift is at least 1 and under 1e19, so this many can be multiplied. */
enum { PIVOTS_PER_LOGARITHM = 16 };

icai_tridiagonal icai_diagonal_form(icai_call *call, icai_eigen eigen)
{
    return (icai_tridiagonal){icai_copy(call, eigen.values), icai_zeros(call, 1, eigen.values.cols),
                              eigen.vectors};
}

/* out = v' (the rows of a from `first` on), in the columns from `from` on. */
static void weigh_rows(icai_mat a, int64_t first, int64_t from, const double *restrict v,
                       double *restrict out)
{
    memset(out, 0, (size_t)a.cols * sizeof *out);
    for (int64_t i = first; i < a.rows; i++)
        for (int64_t j = from; j < a.cols; j++)
            out[j] += v[i] * a.values[i * a.cols + j];
}

/* Applies the Householder reflection I - v v' to both sides of what is left of `a`, and to the rows
 * of `basis`. `v` is 0 before `first`. */
static void reflect(icai_mat a, icai_mat basis, int64_t first, const double *restrict v,
                    double *restrict w)
{
    int64_t n = a.cols;
    weigh_rows(a, first, first, v, w);
    double along = 0;
    for (int64_t j = first; j < n; j++)
        along += v[j] * w[j];
    for (int64_t j = first; j < n; j++)
        w[j] -= along / 2 * v[j];
    for (int64_t i = first; i < n; i++)
        for (int64_t j = first; j < n; j++)
            a.values[i * n + j] -= v[i] * w[j] + w[i] * v[j];
    weigh_rows(basis, first, 0, v, w);
    for (int64_t i = first; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            basis.values[i * n + j] -= v[i] * w[j];
}

/* LAPACK's own reduction makes several BLAS calls for each column, which at the orders of a
 * regression take longer than all the arithmetic. */
icai_tridiagonal icai_tridiagonal_of(icai_call *call, icai_mat symmetric)
{
    int64_t n = symmetric.rows;
    if (n > LARGEST_BY_HAND)
        return icai_diagonal_form(call, icai_eigen_of(call, symmetric));
    icai_mat a = icai_copy(call, symmetric), beside = icai_zeros(call, 1, n);
    icai_mat basis = icai_identity(call, n), work = icai_zeros(call, 1, n);
    for (int64_t next = 1; next < n; next++) {
        double *v = &ICAI_AT(a, next - 1, 0), square = 0;
        for (int64_t j = next; j < n; j++)
            square += v[j] * v[j];
        if (!isnormal(square))
            continue;
        double length = copysign(sqrt(square), v[next]), unit = 1 / sqrt(square + length * v[next]);
        beside.values[next] = -length;
        v[next] += length;
        for (int64_t j = next; j < n; j++)
            v[j] *= unit;
        reflect(a, basis, next, v, work.values);
    }
    return (icai_tridiagonal){icai_copy(call, icai_diagonal(a)), beside, basis};
}

/* By T + shift = L D L'. Rounding cannot take a pivot under the shift. */
icai_shifted icai_try_shifts(const icai_tridiagonal *t, const double *b,
                             const double shifts[ICAI_SHIFTS])
{
    icai_shifted result = {};
    double inverse[ICAI_SHIFTS] = {}, z[ICAI_SHIFTS] = {};
    for (int64_t first = 0; first < t->diagonal.cols; first += PIVOTS_PER_LOGARITHM) {
        double product[ICAI_SHIFTS];
        for (int k = 0; k < ICAI_SHIFTS; k++)
            product[k] = 1;
        for (int64_t i = first; i < icai_min(first + PIVOTS_PER_LOGARITHM, t->diagonal.cols); i++) {
            double diagonal = t->diagonal.values[i], beside = t->beside.values[i];
            for (int k = 0; k < ICAI_SHIFTS; k++) {
                double multiplier = beside * inverse[k], excess = diagonal - multiplier * beside;
                inverse[k] = 1 / (shifts[k] + (excess > 0 ? excess : 0));
                z[k] = b[i] - multiplier * z[k];
                result.quadratic[k] += z[k] * z[k] * inverse[k];
                product[k] *= shifts[k] * inverse[k];
            }
        }
        for (int k = 0; k < ICAI_SHIFTS; k++)
            result.log_determinant[k] -= log(product[k]);
    }
    return result;
}

void icai_solve_shifted(icai_call *call, const icai_tridiagonal *t, double shift, double *b)
{
    int64_t n = t->diagonal.cols;
    const double *beside = t->beside.values;
    double *inverse = icai_raw_scratch(call, n, sizeof *inverse);
    for (int64_t i = 0; i < n; i++) {
        double multiplier = i > 0 ? beside[i] * inverse[i - 1] : 0;
        inverse[i] = 1 / (shift + fmax(0, t->diagonal.values[i] - multiplier * beside[i]));
        b[i] -= i > 0 ? multiplier * b[i - 1] : 0;
    }
    for (int64_t i = n - 1; i >= 0; i--)
        b[i] = (b[i] - (i + 1 < n ? beside[i + 1] * b[i + 1] : 0)) * inverse[i];
}
