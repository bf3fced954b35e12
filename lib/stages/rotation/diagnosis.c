#include "stages/rotation/diagnosis.h"

#include <math.h>

/* Eight Laplace sources are found with a mean correlation of 0.69 from 3 rows a component, 0.83
 * from 10 and 0.97 from 30. */
enum { LEAST_ROWS_EACH = 10 };

/* Of 520 fits to 2 to 32 Gaussian columns, none went past 0.8 + 1.8 sqrt(k) standard errors.
 * Without the 0.8, 3% did; with 1.2 for 1.8, 28%. */
constexpr double SEARCH_OFFSET = 0.8;
constexpr double SEARCH_GAIN = 1.8;

static icai_mat in_order(icai_call *call, icai_mat vector, const int64_t *order)
{
    return icai_transposed(icai_rows_in_order(call, icai_transposed(vector), order, vector.cols));
}

/* A search among k Gaussian directions finds some that look less Gaussian than chance: by up to
 * about 1.8 sqrt(k) standard errors. So the Gaussian-like components are the largest group of the
 * weakest that such a search would explain. */
static icai_mat gaussian_like(icai_call *call, icai_mat logcosh, double rows)
{
    icai_mat errors = icai_zeros(call, 1, logcosh.cols), marks = icai_zeros(call, 1, logcosh.cols);
    for (int64_t n = 0; n < logcosh.cols; n++)
        errors.values[n] = fabs(ICAI_AT(logcosh, 0, n) - ICAI_GAUSSIAN_LOGCOSH) * sqrt(rows) /
                           ICAI_LOGCOSH_DEVIATION;
    const int64_t *strongest_first = icai_descending_order(call, errors);
    bool explained = false;
    for (int64_t k = logcosh.cols; k > 0; k--) {
        int64_t n = strongest_first[logcosh.cols - k];
        explained |= errors.values[n] < SEARCH_OFFSET + SEARCH_GAIN * sqrt((double)k);
        marks.values[n] = explained;
    }
    return marks;
}

void icai_store_diagnosis(icai_call *call, const icai_solution *solution, const int64_t *order,
                          const icai_column_stats *stats, double size, icai_cluster *cluster)
{
    int64_t count = solution->w.rows;
    double rows = size * stats->observations;
    icai_mat fourth = in_order(call, solution->outputs.fourth, order);
    cluster->kurtosis = icai_plus(call, fourth, -3, icai_filled(call, 1, count, 1));
    cluster->gaussian_like =
        gaussian_like(call, in_order(call, solution->outputs.logcosh, order), rows);
    cluster->unsuited = icai_zeros(call, 1, count);
    for (int64_t n = 0; count > 1 && n < count; n++)
        cluster->unsuited.values[n] = solution->tails * cluster->kurtosis.values[n] < 0;
    cluster->stability =
        solution->stability.values ? in_order(call, solution->stability, order) : ICAI_NONE;
    cluster->loss = icai_scalar(call, solution->loss);
    cluster->iterations = icai_scalar(call, (double)solution->iterations);
    cluster->residual = icai_scalar(call, solution->residual);

    uint32_t flags = 0;
    flags |= solution->converged ? 0 : ICA_FLAG_NOT_CONVERGED;
    flags |= rows < (double)(LEAST_ROWS_EACH * count) ? ICA_FLAG_FEW_ROWS : 0;
    flags |= icai_sum(cluster->gaussian_like) >= 2 ? ICA_FLAG_GAUSSIAN : 0;
    /* A mistyped row is one row, whatever it weighs. */
    bool dominated = icai_is_dominated(icai_largest_magnitude(fourth), size * stats->effective);
    flags |= dominated ? ICA_FLAG_DOMINANT_ROW : 0;
    flags |= icai_sum(cluster->unsuited) > 0 ? ICA_FLAG_UNSUITED_NONLINEARITY : 0;
    icai_flag(call, cluster, flags);
}
