#include "stages/clustering/gate.h"

#include "core/ranks.h"
#include "linalg/dense.h"

#include <math.h>

/* The precisions of the Gaussian priors on a slope and on an intercept. The first keeps the gate
 * finite where a column parts the clusters perfectly. */
constexpr double SLOPE_PRECISION = 0.1;
constexpr double INTERCEPT_PRECISION = 1e-3;

/* Added to the first guess's covariance, which a dummy makes singular. On ten real tables, starts
 * reach better optima at 0.1 than at 0.02 or 0.5. */
constexpr double FIRST_RIDGE = 0.1;

/* A gate is fitted once a step promises less than this log posterior. */
constexpr double LEAST_GAIN = 1e-3;

/* Where the clusters part perfectly each step adds about 1 to the logits, which end under 30. */
enum { MOST_STEPS = 100 };

/* Linear discriminants: the gate of Gaussian clusters that share one covariance. */
static icai_gate_step first_gate(icai_call *call, const icai_column_stats *stats,
                                 const icai_clusters *clusters)
{
    int64_t variables = stats->variables;
    icai_mat within = icai_scaled(call, icai_identity(call, variables), FIRST_RIDGE);
    icai_mat means = icai_zeros(call, clusters->count, variables);
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_moments *own = &clusters->moments[c];
        icai_add(within, own->share, icai_block(own->covariance, 0, 0, variables, variables));
        icai_assign(icai_row(means, c), icai_offset_of(call, stats, own));
    }
    icai_mat slopes = icai_transposed(icai_solve(call, within, icai_transposed(means)));
    icai_gate_step step = {
        .v = icai_side_by_side(call, slopes, icai_zeros(call, clusters->count, 1))};
    for (int64_t c = 0; c < clusters->count; c++) {
        double share = clusters->moments[c].share, log_share = log(share + 0.5 / clusters->rows);
        ICAI_AT(step.v, c, variables) =
            log_share - icai_dot(icai_row(slopes, c), icai_row(means, c)) / 2;
        step.evidence += clusters->rows * share * log_share;
    }
    return step;
}

/* Each cluster steps by itself. Adding one vector to all changes nothing, so together they would
 * overshoot by count / (count - 1). */
static icai_gate_step newton_step(icai_call *call, const icai_gate_stats *gate, double rows)
{
    int64_t width = gate->v.cols;
    double damping = 1 - 1 / (double)gate->v.rows;
    icai_mat precisions = icai_filled(call, 1, width, SLOPE_PRECISION);
    precisions.values[width - 1] = INTERCEPT_PRECISION;
    icai_mat pulls = icai_scale_rows_cols(call, ICAI_NONE, gate->v, precisions);
    icai_gate_step step = {icai_copy(call, gate->v),
                           .evidence = rows * gate->log_likelihood - icai_dot(pulls, gate->v) / 2};
    for (int64_t c = 0; c < gate->v.rows; c++) {
        icai_mat hessian = icai_scaled(
            call, icai_mat_over(icai_row(gate->curvature, c).values, width, width), rows);
        icai_add(icai_diagonal(hessian), 1, precisions);
        icai_mat half = icai_inverse_cholesky(call, hessian);
        icai_mat gradient = icai_plus(call, icai_scaled(call, icai_row(gate->gradient, c), rows),
                                      -1, icai_row(pulls, c));
        icai_mat white = icai_product_t(call, gradient, half);
        icai_add(icai_row(step.v, c), damping, icai_product(call, white, half));
        step.gain += damping * icai_dot(white, white) / 2;
        for (int64_t i = 0; i < width; i++) {
            double prior = i + 1 < width ? sqrt(SLOPE_PRECISION) : 1;
            step.evidence += damping * log(ICAI_AT(half, i, i) * prior);
            step.freedom += damping * (1 - precisions.values[i] *
                                               icai_dot(icai_col(half, i), icai_col(half, i)));
        }
    }
    return step;
}

icai_gate_step icai_step_gate(icai_call *call, const icai_column_stats *stats,
                              const icai_clusters *clusters)
{
    if (clusters->count == 1)
        return (icai_gate_step){};
    icai_gate_step step = clusters->gate.measured
                              ? newton_step(call, &clusters->gate, clusters->rows)
                              : first_gate(call, stats, clusters);
    /* Only the prior sees that common vector, and it is least at a mean of 0. */
    for (int64_t i = 0; i < step.v.cols; i++) {
        double mean = icai_sum(icai_col(step.v, i)) / (double)step.v.rows;
        for (int64_t c = 0; c < step.v.rows; c++)
            ICAI_AT(step.v, c, i) -= mean;
    }
    icai_agree(call, step.v.values, step.v.rows * step.v.cols);
    return step;
}

static void refine(icai_call *call, const icai_column_stats *stats, icai_rows *rows,
                   const icai_rule *rule, icai_clusters *clusters)
{
    icai_moment_spec spec = {stats->standardized.mean, .scale = stats->scale};
    for (int taken = 0; taken < MOST_STEPS; taken++) {
        icai_mark mark = icai_here(call);
        icai_gate_step step = icai_step_gate(call, stats, clusters);
        bool done = taken > 0 && step.gain < LEAST_GAIN;
        if (!done) {
            icai_gate_stats measured =
                icai_measure_clusters(call, rows, &spec, &(icai_partition){rule, .gate = step.v})
                    .gate;
            icai_copy_gate_stats(&clusters->gate, &measured);
        }
        icai_rewind(call, mark);
        if (done)
            return;
    }
}

void icai_fit_gate(icai_call *call, icai_column_stats *stats, icai_start_sample *sample,
                   const icai_rule *rule, icai_clusters *clusters)
{
    clusters->gate = icai_new_gate_stats(call, clusters->count, stats->variables);
    refine(call, stats, &sample->rows, rule, clusters);
    if (!sample->whole)
        refine(call, stats, &stats->rows, rule, clusters);
}
