/* The algorithm of LAPACK's dsyevd, from its own parts: Householder reflections to a tridiagonal
 * matrix, Cuppen's divide and conquer with the vectors of Gu and Eisenstat (1995), and the
 * reflections again. */
#include "linalg/stepwise_eigen.h"

#include "core/progress.h"
#include "linalg/lapack.h"

#include <float.h>
#include <math.h>

/* dsyevd takes about a tenth of a second on it. */
constexpr int64_t LARGEST_AT_ONCE = 768;

/* A leaf is solved as a full matrix, which at this order is under 1% of the time. */
constexpr int64_t LARGEST_LEAF = 128;

/* Rows for each turn of the reduction, as LAPACK takes. Each sweeps the triangle that is left. */
constexpr int64_t REDUCED_AT_ONCE = 32;

/* Rows of a matrix that is formed only to be multiplied by: enough for the BLAS's full speed. */
constexpr int64_t BLOCK = 192;

/* The eigenvectors of the two halves of a tridiagonal matrix. In their basis, the whole is
 * diag(values) + rho z z'. */
typedef struct halves {
    icai_mat values;
    icai_mat vectors;
    int64_t split;
    icai_mat z;
    double rho;
    bool (*reaches)[2]; /* whether a vector has entries in each half */
} halves;

static int64_t *ascending_order(icai_call *call, icai_mat values)
{
    return icai_descending_order(call, icai_scaled(call, values, -1));
}

/* If two values are near enough, turns their vectors so that the first has no part in z. */
static bool decouple(const halves *both, int64_t i, int64_t j, double tolerance)
{
    double *d = both->values.values, *z = both->z.values;
    double length = hypot(z[i], z[j]), c = z[j] / length, s = -z[i] / length;
    if (fabs((d[j] - d[i]) * c * s) > tolerance)
        return false;
    for (int64_t k = 0; k < both->vectors.cols; k++) {
        double first = ICAI_AT(both->vectors, i, k), second = ICAI_AT(both->vectors, j, k);
        ICAI_AT(both->vectors, i, k) = c * first + s * second;
        ICAI_AT(both->vectors, j, k) = c * second - s * first;
    }
    double turned = d[i] * c * c + d[j] * s * s;
    d[j] = d[i] * s * s + d[j] * c * c;
    d[i] = turned;
    z[j] = length;
    for (int half = 0; half < 2; half++)
        both->reaches[j][half] |= both->reaches[i][half];
    return true;
}

/* Lists, by rising value, the vectors that are not yet eigenvectors of the whole, and counts them.
 * The tolerance is dlaed2's. */
static int64_t deflate(icai_call *call, const halves *both, int64_t *coupled)
{
    const int64_t *order = ascending_order(call, both->values);
    double tolerance = 4 * DBL_EPSILON *
                       fmax(icai_largest_magnitude(both->values), icai_largest_magnitude(both->z));
    int64_t count = 0;
    for (const int64_t *j = order; j < order + both->values.cols; j++) {
        if (both->rho * fabs(both->z.values[*j]) <= tolerance)
            continue;
        count -= count > 0 && decouple(both, coupled[count - 1], *j, tolerance);
        coupled[count++] = *j;
    }
    return count;
}

/* Takes each row from d less an eigenvalue to its eigenvector. They are orthogonal because z is
 * first replaced by the one for which the computed eigenvalues are exact. */
static void offsets_to_vectors(icai_call *call, icai_mat d, icai_mat z, icai_mat offsets)
{
    double *exact = icai_copy(call, icai_diagonal(offsets)).values;
    for (int64_t j = 0; j < d.cols; j++) {
        icai_look_for_cancel(call);
        for (int64_t i = 0; i < d.cols; i++)
            exact[i] *= i == j ? 1 : ICAI_AT(offsets, j, i) / (d.values[i] - d.values[j]);
    }
    for (int64_t i = 0; i < d.cols; i++)
        exact[i] = copysign(sqrt(-exact[i]), z.values[i]);
    for (int64_t j = 0; j < d.cols; j++) {
        icai_look_for_cancel(call);
        icai_mat row = icai_row(offsets, j);
        for (int64_t i = 0; i < d.cols; i++)
            row.values[i] = exact[i] / row.values[i];
        icai_scale(row, 1 / sqrt(icai_dot(row, row)));
    }
}

/* Replaces one half of the coupled vectors by `turn` times them. About half are zeros there. */
static void turn_half(icai_call *call, const halves *both, int half, const int64_t *coupled,
                      icai_mat turn)
{
    icai_mark outer = icai_here(call);
    icai_mat part = icai_col_range(both->vectors, half ? both->split : 0,
                                   half ? both->vectors.cols - both->split : both->split);
    int64_t *places = ICAI_NEW(call, int64_t, 2 * turn.rows), *rows = places + turn.rows, count = 0;
    for (int64_t i = 0; i < turn.rows; i++)
        if (both->reaches[coupled[i]][half]) {
            places[count] = i;
            rows[count++] = coupled[i];
        }
    icai_mat before = icai_rows_in_order(call, part, rows, count);
    for (int64_t first = 0; first < turn.rows; first += 4 * BLOCK) {
        icai_mark mark = icai_here(call);
        icai_mat some = icai_row_range(turn, first, icai_min(4 * BLOCK, turn.rows - first));
        icai_mat after =
            icai_gemm_product(call, icai_cols_in_order(call, some, places, count), before);
        for (int64_t i = 0; i < after.rows; i++)
            icai_assign(icai_row(part, coupled[first + i]), icai_row(after, i));
        icai_rewind(call, mark);
    }
    icai_rewind(call, outer);
}

static int merge(icai_call *call, icai_mat values, icai_mat vectors, int64_t split, double link)
{
    int64_t n = values.cols;
    halves both = {values,         vectors,
                   split,          icai_zeros(call, 1, n),
                   2 * fabs(link), icai_scratch(call, n, sizeof *both.reaches)};
    for (int64_t i = 0; i < n; i++) {
        both.reaches[i][i >= split] = true;
        both.z.values[i] = i < split ? M_SQRT1_2 * ICAI_AT(vectors, i, split - 1)
                                     : copysign(M_SQRT1_2, link) * ICAI_AT(vectors, i, split);
    }
    int64_t *coupled = ICAI_NEW(call, int64_t, n), count = deflate(call, &both, coupled);
    icai_mat d = icai_cols_in_order(call, values, coupled, count);
    icai_mat z = icai_cols_in_order(call, both.z, coupled, count);
    icai_mat turn =
        icai_mat_over(icai_raw_scratch(call, count * count, sizeof(double)), count, count);
    for (int64_t j = 0; j < count; j++) {
        int info = icai_laed4(call, d, z, both.rho, j, &values.values[coupled[j]],
                              icai_row(turn, j).values);
        if (info != 0)
            return info;
    }
    if (count > 2)
        offsets_to_vectors(call, d, z, turn);
    for (int half = 0; half < 2; half++)
        turn_half(call, &both, half, coupled, turn);
    return 0;
}

/* Takes the diagonal to the eigenvalues, in no order, and `vectors` from zeros to their rows. */
static int divide_and_conquer(icai_call *call, icai_mat diagonal, const double *beside,
                              icai_mat vectors)
{
    int64_t n = diagonal.cols, split = n / 2;
    if (n <= LARGEST_LEAF) {
        icai_assign(icai_diagonal(vectors), diagonal);
        for (int64_t i = 1; i < n; i++)
            ICAI_AT(vectors, i - 1, i) = beside[i - 1];
        return icai_syevd(call, vectors, diagonal.values);
    }
    double link = beside[split - 1];
    diagonal.values[split - 1] -= fabs(link);
    diagonal.values[split] -= fabs(link);
    int info = 0;
    for (int64_t first = 0, count = split; count > 0 && info == 0;
         first += count, count = n - first)
        info = divide_and_conquer(call, icai_col_range(diagonal, first, count), beside + first,
                                  icai_block(vectors, first, first, count, count));
    icai_mark mark = icai_here(call);
    if (info == 0)
        info = merge(call, diagonal, vectors, split, link);
    icai_rewind(call, mark);
    return info;
}

static void reflect_back(icai_call *call, icai_mat reduced, double *factors, icai_mat vectors)
{
    for (int64_t n = reduced.rows, first = (n - 2) / BLOCK * BLOCK; first >= 0; first -= BLOCK) {
        icai_mark mark = icai_here(call);
        int64_t length = n - 1 - first;
        icai_mat v = icai_block(reduced, first, first + 1, icai_min(BLOCK, length), length);
        for (int64_t i = 0; i < v.rows; i++)
            icai_fill(icai_block(v, i, 0, 1, i), 0);
        icai_mat part = icai_col_range(vectors, first + 1, length);
        icai_mat along = icai_gemm_product(call, part, icai_transposed(v));
        icai_gemm(call, -1, icai_gemm_product(call, along, icai_larft(call, v, factors + first)), v,
                  part);
        icai_rewind(call, mark);
    }
}

int icai_diagonalise(icai_call *call, icai_mat symmetric, double *values)
{
    int64_t n = symmetric.rows;
    if (n <= LARGEST_AT_ONCE)
        return icai_syevd(call, symmetric, values);
    icai_mark mark = icai_here(call);
    double size = icai_bring_near_one(symmetric);
    double *beside = ICAI_NEW(call, double, n), *factors = ICAI_NEW(call, double, n);
    for (int64_t i = 0; i < n; i += REDUCED_AT_ONCE)
        icai_latrd(call, icai_block(symmetric, i, i, n - i, n - i),
                   icai_min(REDUCED_AT_ONCE, n - i), beside + i, factors + i);
    icai_mat diagonal = icai_copy(call, icai_diagonal(symmetric)), vectors = icai_zeros(call, n, n);
    int info = divide_and_conquer(call, diagonal, beside, vectors);
    if (info == 0)
        reflect_back(call, symmetric, factors, vectors);
    const int64_t *order = ascending_order(call, diagonal);
    for (int64_t i = 0; i < n; i++) {
        values[i] = size * diagonal.values[order[i]];
        icai_assign(icai_row(symmetric, i), icai_row(vectors, order[i]));
    }
    icai_rewind(call, mark);
    return info;
}
