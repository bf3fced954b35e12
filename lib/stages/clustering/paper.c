#include "stages/clustering/paper.h"

#include "stages/projection/regression.h"
#include "stages/projection/ridge.h"

#include <math.h>

/* Part of both objectives, and of nothing else: the slopes that a model keeps have their own. It
 * fades out a column that hardly varies in a cluster. From 1e-5 to 1e-3, held-out R^2 is the same.
 */
constexpr double RIDGE = 1e-4;

/* Keeps the residual objective's logarithms finite. Each column's variance is 1. */
constexpr double FLOOR = 1e-6;

/* Keeps an empty cluster's gain finite. */
constexpr double LEAST_SHARE = 1e-10;

static icai_regression fit_cluster(icai_call *call, const icai_local_regression *self,
                                   const icai_moments *moments)
{
    int64_t variables = self->base.draft->variables;
    icai_mat ridged = icai_plus(call, icai_block(moments->covariance, 0, 0, variables, variables),
                                RIDGE, icai_identity(call, variables));
    return icai_regress(call, moments, icai_inverse_cholesky(call, ridged), self->components);
}

/* |y - B x|^2 + ridge |B|^2 */
static icai_quadric prediction_error(icai_call *call, const icai_moments *moments,
                                     const icai_regression *fit)
{
    int64_t criteria = fit->slopes.rows;
    return (icai_quadric){moments->mean, .factors = icai_error_map(call, fit->slopes),
                          .signs = icai_filled(call, 1, criteria, 1),
                          .bias = RIDGE * icai_dot(fit->slopes, fit->slopes)};
}

icai_quadric icai_regression_misfit(icai_call *call, const icai_clusterer *base,
                                    const icai_moments *moments)
{
    icai_regression fit = fit_cluster(call, (const icai_local_regression *)base, moments);
    return prediction_error(call, moments, &fit);
}

/* F = alpha log(mean error) + (1 - alpha) log(mean |x|^2) + lambda H. The costs are its tangent. */
icai_cluster_fit icai_fit_residual(icai_call *call, const icai_clusterer *base,
                                   const icai_clusters *clusters)
{
    const icai_local_regression *self = (const icai_local_regression *)base;
    int64_t variables = base->draft->variables, criteria = base->draft->criteria;
    icai_quadric *costs = ICAI_NEW(call, icai_quadric, clusters->count);
    double error = FLOOR, spread = FLOOR;
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_moments *moments = &clusters->moments[c];
        icai_regression fit = fit_cluster(call, self, moments);
        double unexplained = icai_sum(icai_col_range(moments->variances, variables, criteria)) -
                             icai_dot(fit.s, fit.s);
        error += moments->share * fmax(0, unexplained);
        spread += moments->share * icai_sum(icai_col_range(moments->variances, 0, variables));
        costs[c] = prediction_error(call, moments, &fit);
    }
    icai_mat weights = icai_zeros(call, 1, variables + criteria);
    icai_fill(icai_col_range(weights, 0, variables), (1 - self->alpha) / spread / self->lambda);
    for (icai_quadric *cost = costs; cost < costs + clusters->count; cost++) {
        cost->weights = weights;
        icai_scale(cost->signs, self->alpha / error / self->lambda);
        cost->bias *= self->alpha / error / self->lambda;
    }
    double objective = self->alpha * log(error) + (1 - self->alpha) * log(spread) +
                       self->lambda * clusters->entropy;
    return (icai_cluster_fit){objective, self->lambda, .costs = costs};
}

/* Minus the exponent (30), with the half that the paper's print lacks. Each component gains a row
 * z w - s z^2 / 2 = z (w - s z / 2), and a product a b is ((a + b)^2 - (a - b)^2) / 4. */
static icai_quadric paper_cost(icai_call *call, const icai_local_regression *self,
                               const icai_moments *moments, const icai_regression *fit,
                               int64_t terms, double rows)
{
    int64_t variables = fit->l.cols, width = moments->mean.cols;
    double gain = self->alpha / self->lambda / sqrt(rows);
    icai_quadric cost = {
        moments->mean, icai_filled(call, 1, width, (1 - self->alpha) / self->lambda),
        icai_zeros(call, 2 * terms, width), icai_zeros(call, 1, 2 * terms), .bias = 0};
    for (int64_t n = 0; n < terms; n++) {
        icai_mat l = icai_row(fit->l, n);
        double s = ICAI_AT(fit->s, 0, n);
        for (int side = 0; side < 2; side++) {
            double sign = side ? -1 : 1;
            icai_mat factor = icai_row(cost.factors, 2 * n + side);
            icai_add(icai_col_range(factor, 0, variables), 1 - sign * s / 2, l);
            icai_add(icai_col_range(factor, variables, width - variables), sign,
                     icai_row(fit->m, n));
            cost.signs.values[2 * n + side] = -sign * gain / 4;
        }
        cost.bias += gain * s / 2 * RIDGE * icai_dot(l, l);
    }
    return cost;
}

/* Minus the Lagrangian (24), whose scatter matrices are sums over the rows. */
icai_cluster_fit icai_fit_paper(icai_call *call, const icai_clusterer *base,
                                const icai_clusters *clusters)
{
    const icai_local_regression *self = (const icai_local_regression *)base;
    double all_rows = base->stats->weight;
    icai_cluster_fit fitted = {self->lambda * all_rows * clusters->entropy, self->lambda,
                               .costs = ICAI_NEW(call, icai_quadric, clusters->count)};
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_moments *moments = &clusters->moments[c];
        icai_regression fit = fit_cluster(call, self, moments);
        int64_t terms = icai_min(self->terms, fit.s.cols);
        double rows = moments->share * all_rows;
        fitted.objective += (1 - self->alpha) * rows * icai_sum(moments->variances) -
                            self->alpha * sqrt(rows) * icai_sum(icai_col_range(fit.s, 0, terms));
        fitted.costs[c] =
            paper_cost(call, self, moments, &fit, terms, fmax(rows, LEAST_SHARE * all_rows));
    }
    return fitted;
}
