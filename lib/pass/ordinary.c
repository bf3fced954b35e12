#include "pass/ordinary.h"

#include "linalg/orthogonal.h"
#include "pass/quantile.h"

#include <math.h>

/* In z, a direction in which the rows vary has a variance near 1, or at least 1 / rows. Rounding
 * to float32 gives 1e-14. */
constexpr double LEAST_VARIANCE = 1e-8;

/* A fourth moment. Laplace's is 6, and that of 2,000 Cauchy values is over 100 in 99 samples of
 * 100. */
constexpr double HEAVY_TAILS = 20;

/* A tail follows an axis if it is heavier than Laplace's, and its rows have this squared cosine
 * with the axis on average. */
constexpr double SOME_TAIL = 8;
constexpr double ON_THE_AXIS = 0.85;

/* Added to what chance gives, as room for the error of a whitener from 2,000 rows. */
constexpr double SLIGHT_DEPENDENCE = 0.02;

/* In standard errors. */
constexpr double SIGNIFICANT = 5;

icai_ordinary icai_ordinary_rows(icai_call *call, const icai_bulk_frame *bulk, double radius)
{
    icai_mat sample = icai_in_frame(call, bulk, bulk->sample);
    icai_mat z = icai_product_t(call, sample, bulk->whitener);
    int64_t *inside = ICAI_NEW(call, int64_t, z.rows), count = 0;
    for (int64_t j = 0; j < z.rows; j++)
        if (icai_dot(icai_row(z, j), icai_row(z, j)) <= radius * radius)
            inside[count++] = j;
    double share = 1 / (double)icai_max(1, count);
    icai_mat shares = icai_filled(call, 1, count, share);
    icai_mat r = icai_rows_in_order(call, sample, inside, count);
    r = icai_less_row(call, r, icai_product(call, shares, r));
    z = icai_product_t(call, r, bulk->whitener);
    icai_mat variances = icai_zeros(call, 1, r.cols);
    for (int64_t col = 0; col < r.cols; col++)
        variances.values[col] = share * icai_dot(icai_col(r, col), icai_col(r, col));
    icai_mat covariance = icai_scaled(call, icai_product(call, icai_transposed(z), z), share);
    icai_eigen eigen = icai_eigen_of(call, covariance);
    int64_t rank = icai_count_above(eigen.values, LEAST_VARIANCE);
    icai_mat whitener = icai_principal_whitener(call, eigen, rank);
    return (icai_ordinary){variances, covariance, icai_product_t(call, z, whitener), whitener,
                           icai_row_range(eigen.vectors, rank, z.cols - rank)};
}

bool icai_adds_dimension(const icai_ordinary *rows, icai_mat direction)
{
    double off = 0;
    for (int64_t k = 0; k < rows->off_span.rows; k++)
        off += icai_square(icai_dot(direction, icai_row(rows->off_span, k)));
    return off > LEAST_VARIANCE * icai_dot(direction, direction);
}

icai_mat icai_white_axis(icai_call *call, const icai_ordinary *rows, icai_mat direction)
{
    return icai_unit_rows(call, icai_product_t(call, direction, rows->whitener));
}

static icai_mat squares_along(icai_call *call, const icai_ordinary *rows, icai_mat axis)
{
    icai_mat y = icai_product_t(call, axis, rows->white);
    return icai_scale_rows_cols(call, ICAI_NONE, y, y);
}

bool icai_has_heavy_tails(icai_call *call, const icai_ordinary *rows, icai_mat axis)
{
    icai_mat squares = squares_along(call, rows, axis);
    return icai_dot(squares, squares) > HEAVY_TAILS * (double)squares.cols;
}

bool icai_tail_follows(icai_call *call, const icai_ordinary *rows, icai_mat axis)
{
    icai_mat squares = squares_along(call, rows, axis);
    double fourth = icai_dot(squares, squares), following = 0;
    for (int64_t j = 0; j < squares.cols; j++) {
        icai_mat row = icai_row(rows->white, j);
        if (squares.values[j] > 1)
            following += icai_square(squares.values[j]) * squares.values[j] / icai_dot(row, row);
    }
    return fourth > SOME_TAIL * (double)squares.cols && following > ON_THE_AXIS * fourth;
}

/* Gives a vector mean 0 and mean square 1. */
static void standardize(icai_call *call, icai_mat values)
{
    icai_add(values, -icai_sum(values) / (double)values.cols, icai_filled(call, 1, values.cols, 1));
    double length = icai_length(values);
    icai_scale(values, length > 0 ? sqrt((double)values.cols) / length : 0);
}

/* Scales the rows to a usual size of 1 in each column, and bends them to stay within twice that, so
 * that heavy tails cannot decide a test. Returns their squared lengths. */
static icai_mat bound_rows(icai_call *call, icai_mat a)
{
    icai_mat sizes = icai_zeros(call, 1, a.rows);
    for (int64_t j = 0; j < a.rows; j++)
        sizes.values[j] = icai_dot(icai_row(a, j), icai_row(a, j)) / (double)a.cols;
    double usual = icai_quantile(icai_copy(call, sizes).values, a.rows, 0.7) + LEAST_VARIANCE;
    for (int64_t j = 0; j < a.rows; j++) {
        double divisor = usual + sizes.values[j] / 4;
        icai_scale(icai_row(a, j), 1 / sqrt(divisor));
        sizes.values[j] /= divisor;
    }
    return sizes;
}

/* The mean of f v v' has this squared size. With a shift, f is that of another row. */
static double size_of_moments(icai_call *call, icai_mat f, int64_t shift, icai_mat v)
{
    icai_mark mark = icai_here(call);
    icai_mat shifted = icai_side_by_side(call, icai_col_range(f, shift, f.cols - shift),
                                         icai_col_range(f, 0, shift));
    icai_mat moments =
        icai_product(call, icai_transposed(v), icai_scale_rows_cols(call, shifted, v, ICAI_NONE));
    double size = icai_dot(moments, moments) / icai_square((double)f.cols);
    icai_rewind(call, mark);
    return size;
}

/* Shifts keep any autocorrelation, so they show what chance gives even for slow signals. */
static bool moves_with(icai_call *call, icai_mat f, icai_mat v)
{
    standardize(call, f);
    double chance =
        (size_of_moments(call, f, f.cols / 3, v) + size_of_moments(call, f, f.cols / 2, v)) / 2;
    /* The size is a sum of about cols^2 / 2 squares, so its deviation is 2 / cols of it. */
    return size_of_moments(call, f, 0, v) >
           chance * (1 + SIGNIFICANT * 2 / (double)v.cols) + SLIGHT_DEPENDENCE;
}

/* If y mixes sources s_i by u_i, the other coordinates v have E[y^2 v v'] = I + the sum of
 * kurtosis_i u_i^2 e_i e_i', and likewise E[y v v'] for skewness. Among many sources only the trace
 * stands out from the noise. */
bool icai_is_independent(icai_call *call, const icai_ordinary *rows, icai_mat axis)
{
    if (axis.cols < 2)
        return true;
    icai_mark mark = icai_here(call);
    icai_mat odd = icai_product_t(call, axis, rows->white);
    icai_mat v = icai_deflated(call, rows->white, axis);
    icai_mat even = bound_rows(call, icai_transposed(odd)), sizes = bound_rows(call, v);
    v = icai_side_by_side(call, v, icai_filled(call, v.rows, 1, 1));
    bool dependent = moves_with(call, even, v) || moves_with(call, odd, v);
    standardize(call, sizes);
    double trace = icai_dot(even, sizes) / (double)v.rows;
    icai_rewind(call, mark);
    return !dependent && trace * trace < SIGNIFICANT * SIGNIFICANT / (double)v.rows;
}
