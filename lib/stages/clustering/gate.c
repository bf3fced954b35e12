#include "stages/clustering/gate.h"

#include "core/ranks.h"
#include "linalg/dense.h"
#include "linalg/history.h"

#include <math.h>

/* The precisions of the Gaussian priors on a slope and on an intercept. The first keeps the gate
 * finite where a column parts the clusters perfectly. */
constexpr double SLOPE_PRECISION = 0.1;
constexpr double INTERCEPT_PRECISION = 1e-3;

/* Added to the first guess's covariance, which a dummy makes singular. On ten real tables, starts
 * reach better optima at 0.1 than at 0.02 or 0.5. */
constexpr double FIRST_RIDGE = 0.1;

/* A gate is fitted once a step promises less than this log posterior, or on many rows less than the
 * second for each. A standard error in one slope is worth 0.5. */
constexpr double LEAST_GAIN = 1e-3;
constexpr double LEAST_GAIN_EACH_ROW = 1e-7;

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

/* The log posterior of a gate near where it was measured. */
typedef struct posterior {
    double value;
    icai_mat gradient;
    icai_mat precisions; /* of the priors */
    icai_mat halves;     /* each cluster's inverse Cholesky factor of its own curvature, stacked */
} posterior;

static icai_mat half_of(const posterior *at, int64_t cluster)
{
    return icai_row_range(at->halves, cluster * at->halves.cols, at->halves.cols);
}

static posterior posterior_at(icai_call *call, const icai_gate_stats *gate, double rows)
{
    int64_t width = gate->v.cols;
    icai_mat precisions = icai_filled(call, 1, width, SLOPE_PRECISION);
    precisions.values[width - 1] = INTERCEPT_PRECISION;
    icai_mat pulls = icai_scale_rows_cols(call, ICAI_NONE, gate->v, precisions);
    posterior at = {rows * gate->log_likelihood - icai_dot(pulls, gate->v) / 2,
                    icai_plus(call, icai_scaled(call, gate->gradient, rows), -1, pulls), precisions,
                    icai_zeros(call, gate->v.rows * width, width)};
    for (int64_t c = 0; c < gate->v.rows; c++) {
        icai_mat hessian = icai_scaled(
            call, icai_mat_over(icai_row(gate->curvature, c).values, width, width), rows);
        icai_add(icai_diagonal(hessian), 1, precisions);
        icai_assign(half_of(&at, c), icai_inverse_cholesky(call, hessian));
    }
    return at;
}

/* Adding one vector to every cluster's changes nothing. Only the prior sees it, and is best where
 * the mean is 0. */
static icai_mat centered(icai_mat v)
{
    for (int64_t i = 0; i < v.cols; i++) {
        double mean = icai_sum(icai_col(v, i)) / (double)v.rows;
        for (int64_t c = 0; c < v.rows; c++)
            ICAI_AT(v, c, i) -= mean;
    }
    return v;
}

/* Each cluster steps by itself, so together they would overshoot by the reciprocal of this. */
static double damping_for(int64_t clusters)
{
    return 1 - 1 / (double)clusters;
}

static icai_mat over_curvature(icai_call *call, const void *at, icai_mat gradient)
{
    icai_mat step = icai_zeros(call, gradient.rows, gradient.cols);
    for (int64_t c = 0; c < step.rows; c++)
        icai_add(icai_row(step, c), damping_for(step.rows),
                 icai_product(call, icai_product_t(call, icai_row(gradient, c), half_of(at, c)),
                              half_of(at, c)));
    return centered(step);
}

static icai_gate_step newton_step(icai_call *call, const icai_gate_stats *gate, double rows)
{
    posterior at = posterior_at(call, gate, rows);
    icai_mat change = over_curvature(call, &at, at.gradient);
    icai_gate_step step = {icai_plus(call, gate->v, 1, change), icai_dot(change, at.gradient) / 2,
                           .evidence = at.value};
    double damping = damping_for(gate->v.rows);
    for (int64_t c = 0; c < gate->v.rows; c++) {
        icai_mat half = half_of(&at, c);
        for (int64_t i = 0; i < half.cols; i++) {
            double prior = i + 1 < half.cols ? sqrt(SLOPE_PRECISION) : 1;
            step.evidence += damping * log(ICAI_AT(half, i, i) * prior);
            step.freedom += damping * (1 - at.precisions.values[i] *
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
    icai_agree(call, centered(step.v).values, step.v.rows * step.v.cols);
    return step;
}

/* Steps by each cluster's own curvature creep where two share a border that the others are far
 * from. L-BFGS learns those ties, and takes a third of the passes or fewer. */
static void refine(icai_call *call, const icai_column_stats *stats, icai_rows *rows,
                   const icai_rule *rule, icai_clusters *clusters)
{
    icai_mark outer = icai_here(call);
    icai_gate_stats *best = &clusters->gate;
    icai_gate_target target = icai_new_gate_target(
        call, rows, rule, (icai_frame){stats->standardized.mean.values, stats->scale.values});
    icai_gate_stats trial =
        icai_measure_gate(call, &target, icai_step_gate(call, stats, clusters).v);
    icai_copy_gate_stats(best, &trial);
    icai_history past = icai_new_history(call, best->v.rows, best->v.cols);
    double least_gain = fmax(LEAST_GAIN, LEAST_GAIN_EACH_ROW * clusters->rows), length = 1;
    icai_mark mark = icai_here(call);
    for (int taken = 1; taken < MOST_STEPS; taken++, icai_rewind(call, mark)) {
        posterior here = posterior_at(call, best, clusters->rows);
        icai_mat step = icai_descent_direction(
            call, &past, (icai_preconditioner){over_curvature, &here, 1, 1}, here.gradient);
        icai_agree(call, step.values, step.rows * step.cols);
        if (-icai_dot(step, here.gradient) / 2 < least_gain)
            break;
        icai_scale(step, -length);
        trial = icai_measure_gate(call, &target, icai_plus(call, best->v, 1, step));
        posterior there = posterior_at(call, &trial, clusters->rows);
        /* Far along a failed step the curvature is another, and would mislead the next. */
        if (!(there.value >= here.value)) {
            length /= 4;
            continue;
        }
        length = fmin(1, 2 * length);
        icai_remember(&past, step, icai_plus(call, here.gradient, -1, there.gradient));
        icai_copy_gate_stats(best, &trial);
    }
    icai_rewind(call, outer);
}

void icai_fit_gate(icai_call *call, icai_column_stats *stats, icai_start_sample *sample,
                   const icai_rule *rule, icai_clusters *clusters)
{
    clusters->gate = icai_new_gate_stats(call, clusters->count, stats->variables);
    refine(call, stats, &sample->rows, rule, clusters);
    if (!sample->whole)
        refine(call, stats, &stats->rows, rule, clusters);
}
