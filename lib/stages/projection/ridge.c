#include "stages/projection/ridge.h"

#include "core/ranks.h"
#include "linalg/orthogonal.h"

#include <math.h>

/* The range of the penalty, beside the mean variance of x. The least is far above the covariance's
 * rounding, yet under the 1e-7 that 100 nearly collinear absorbances call for. At the greatest, the
 * slopes are a ten-thousandth of least squares' and cost no evidence. */
constexpr double LEAST_PENALTY = 1e-11;
constexpr double GREATEST_PENALTY = 1e4;

/* A cluster's moments are rounded beside the variance of all the rows, which is 1, however small
 * its own. So the least penalty stays at 1e-13, some 450 roundings. */
constexpr double LEAST_UNIT = 1e-2;

/* Keeps the logarithm finite for a constant criterion. */
constexpr double LEAST_VARIANCE = 1e-30;

/* Of a criterion's variance: an exact fit leaves about this much, by rounding. */
constexpr double LEAST_MISFIT = 1e-13;

/* Each round narrows the grid by 3.5. After the first, at steps of a decade, two more and a
 * parabola place the penalty to about a thousandth. */
enum { ZOOMS = 2 };

typedef struct criterion {
    const icai_tridiagonal *x;
    const double *cross; /* in the basis of `x` */
    double variance;
    double rows;
} criterion;

static icai_shifted try_penalties(const criterion *own, double first, double ratio)
{
    double penalties[ICAI_SHIFTS] = {first};
    for (int k = 1; k < ICAI_SHIFTS; k++)
        penalties[k] = penalties[k - 1] * ratio;
    return icai_try_shifts(own->x, own->cross, penalties);
}

/* Minus the log evidence, with the noise integrated out, at log penalties from `first` on. Returns
 * the place of the least. */
static int scan(const criterion *own, double first, double step, int count, double *costs)
{
    double floor = LEAST_MISFIT * own->variance + LEAST_VARIANCE;
    int best = 0;
    for (int at = 0; at < count; at += ICAI_SHIFTS) {
        icai_shifted tried = try_penalties(own, exp(first + at * step), exp(step));
        for (int k = 0; k < ICAI_SHIFTS; k++) {
            double misfit = own->variance - tried.quadratic[k];
            costs[at + k] = fmax(0, own->rows - 1) * log(misfit > floor ? misfit : floor) +
                            tried.log_determinant[k];
            best = costs[at + k] < costs[best] ? at + k : best;
        }
    }
    return best;
}

static double penalty_of_greatest_evidence(const criterion *own, double unit)
{
    double costs[2 * ICAI_SHIFTS], first = log(LEAST_PENALTY * unit);
    int count = 2 * ICAI_SHIFTS;
    double step = log(GREATEST_PENALTY / LEAST_PENALTY) / (count - 1);
    int best = scan(own, first, step, count, costs);
    for (int zoom = 0; zoom < ZOOMS && best > 0 && best < count - 1; zoom++) {
        count = ICAI_SHIFTS;
        first += (best - 1) * step;
        step *= 2.0 / (count - 1);
        best = scan(own, first, step, count, costs);
    }
    double vertex = 0;
    if (best > 0 && best < count - 1) {
        double below = costs[best - 1] - costs[best], above = costs[best + 1] - costs[best];
        vertex = (below - above) / (2 * (below + above));
    }
    return exp(first + (best + vertex) * step);
}

icai_ridge_fit icai_ridge(icai_call *call, const icai_tridiagonal *x, icai_mat cross,
                          icai_mat variances, double rows)
{
    /* The effective number of slopes is minus the log determinant's derivative in the log penalty.
     */
    constexpr double NUDGE = 1e-3;
    const icai_setting *option = &call->options->ridge;
    double unit = fmax(LEAST_UNIT, icai_sum(x->diagonal) / (double)icai_max(1, x->diagonal.cols));
    icai_mat solved = icai_product_t(call, cross, x->basis);
    icai_ridge_fit fit = {.penalties = icai_zeros(call, 1, cross.rows),
                          icai_zeros(call, 1, cross.rows)};
    for (int64_t k = 0; k < cross.rows; k++) {
        criterion own = {x, icai_row(solved, k).values, fmax(0, ICAI_AT(variances, 0, k)), rows};
        fit.penalties.values[k] =
            option->automatic ? penalty_of_greatest_evidence(&own, unit) : option->real;
        icai_agree(call, &fit.penalties.values[k], 1);
        double penalty = fmax(fit.penalties.values[k], LEAST_PENALTY * unit);
        icai_shifted at = try_penalties(&own, penalty, 1 + NUDGE);
        double freedom = (at.log_determinant[0] - at.log_determinant[1]) / NUDGE;
        fit.freedom += freedom;
        /* The caller's penalty is no prior, so its slopes are charged as in the BIC. */
        fit.complexity += (option->automatic ? at.log_determinant[0] : freedom * log1p(rows)) / 2;
        icai_solve_shifted(call, x, option->automatic ? penalty : option->real,
                           icai_row(solved, k).values);
        fit.shrinkage.values[k] =
            fit.penalties.values[k] * icai_dot(icai_row(solved, k), icai_row(solved, k));
    }
    fit.slopes = icai_product(call, solved, x->basis);
    return fit;
}

icai_mat icai_error_map(icai_call *call, icai_mat slopes)
{
    return icai_side_by_side(call, icai_scaled(call, slopes, -1), icai_identity(call, slopes.rows));
}

/* A penalty that the caller gives may be 0, and then cannot stand in for a rank. */
static icai_tridiagonal form_of(icai_call *call, icai_mat covariance)
{
    if (call->options->ridge.automatic)
        return icai_tridiagonal_of(call, covariance);
    icai_eigen eigen = icai_eigen_of(call, covariance);
    int64_t rank = icai_count_above(eigen.values,
                                    ICAI_NULL_VARIANCE * eigen.values.values[0] + LEAST_VARIANCE);
    return icai_diagonal_form(call, (icai_eigen){icai_col_range(eigen.values, 0, rank),
                                                 icai_row_range(eigen.vectors, 0, rank)});
}

icai_ridge_fit icai_ridge_about(icai_call *call, const icai_moments *moments, icai_mat prior,
                                double rows)
{
    icai_mat errors = icai_error_map(call, prior),
             with_row = icai_covariance_with(call, moments, errors);
    icai_mat variances = icai_zeros(call, 1, prior.rows);
    for (int64_t k = 0; k < prior.rows; k++)
        variances.values[k] = icai_dot(icai_row(with_row, k), icai_row(errors, k));
    icai_tridiagonal x =
        form_of(call, icai_block(moments->covariance, 0, 0, prior.cols, prior.cols));
    icai_ridge_fit fit =
        icai_ridge(call, &x, icai_col_range(with_row, 0, prior.cols), variances, rows);
    icai_add(fit.slopes, 1, prior);
    return fit;
}
