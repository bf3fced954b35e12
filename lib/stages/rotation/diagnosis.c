#include "stages/rotation/diagnosis.h"

/* Eight Laplace sources are found with a mean correlation of 0.69 from 3 rows a component, 0.83
 * from 10 and 0.97 from 30. */
enum { LEAST_ROWS_EACH = 10 };

/* An output whose variance is half owed to a few rows has a mean log cosh near 0.22, and a fourth
 * moment above this if they are under a fortieth of the rows. Laplace's are 0.34 and 6. */
constexpr double SUSPICIOUS_LOGCOSH = 0.27;
constexpr double SUSPICIOUS_FOURTH = 10;

/* Of the largest residual. The outputs under it only follow the others. */
constexpr double UNSETTLED = 0.1;

static icai_mat in_order(icai_call *call, icai_mat vector, const int64_t *order)
{
    return icai_entries_in_order(call, vector, order, vector.cols);
}

bool icai_hints_at_faults(const icai_solution *solution)
{
    for (int64_t n = 0; n < solution->w.rows; n++)
        if (solution->outputs.logcosh.values[n] < SUSPICIOUS_LOGCOSH &&
            solution->outputs.fourth.values[n] > SUSPICIOUS_FOURTH)
            return true;
    return false;
}

static icai_mat unsettled(icai_call *call, icai_mat residuals)
{
    icai_mat marks = icai_zeros(call, 1, residuals.cols);
    double largest = icai_largest_magnitude(residuals);
    for (int64_t n = 0; n < marks.cols; n++)
        marks.values[n] = ICAI_AT(residuals, 0, n) >= UNSETTLED * largest;
    return marks;
}

void icai_store_diagnosis(icai_call *call, const icai_solution *solution, const int64_t *order,
                          const icai_column_stats *stats, double size, icai_cluster *cluster)
{
    int64_t count = solution->w.rows;
    double rows = size * stats->observations;
    icai_mat fourth = in_order(call, solution->outputs.fourth, order);
    cluster->kurtosis = icai_plus(call, fourth, -3, icai_filled(call, 1, count, 1));
    cluster->gaussian_like = in_order(call, solution->gaussian_like, order);
    cluster->unsettled = solution->converged
                             ? ICAI_NONE
                             : unsettled(call, in_order(call, solution->residuals, order));
    cluster->unsuited = icai_zeros(call, 1, count);
    for (int64_t n = 0; count > 1 && n < count; n++)
        cluster->unsuited.values[n] = solution->tails * cluster->kurtosis.values[n] < 0;
    cluster->stability =
        solution->stability.values ? in_order(call, solution->stability, order) : ICAI_NONE;
    cluster->loss = icai_scalar(call, solution->loss);
    cluster->iterations = icai_scalar(call, (double)solution->iterations);
    cluster->residual = icai_scalar(call, solution->residual);
    cluster->sampling_noise =
        solution->sampling_noise > 0 ? icai_scalar(call, solution->sampling_noise) : ICAI_NONE;

    uint32_t flags = 0;
    flags |= solution->converged ? 0 : ICA_FLAG_NOT_CONVERGED;
    flags |= rows < (double)(LEAST_ROWS_EACH * count) ? ICA_FLAG_FEW_ROWS : 0;
    flags |= icai_sum(cluster->gaussian_like) >= 2 ? ICA_FLAG_GAUSSIAN : 0;
    flags |= icai_sum(cluster->unsuited) > 0 ? ICA_FLAG_UNSUITED_NONLINEARITY : 0;
    icai_flag(call, cluster, flags);
}
