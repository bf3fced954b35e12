#include "stages/clustering/likelihood.h"

#include "core/ranks.h"

#include <math.h>

/* Each cluster's noise is drawn towards the pooled noise by this many rows, so that none can close
 * in on a few that it fits exactly. */
constexpr double PRIOR_ROWS = 10;

/* Added to the noise of each standardized criterion, which may be constant or fitted exactly. */
constexpr double NOISE_FLOOR = 1e-6;

/* Puts the root of a gate's gain for each row on the scale of the sums' changes. With the default
 * tolerance, a gate is settled when a step would gain under 0.1 in log posterior. */
constexpr double GATE_RESIDUAL = 0.1;

icai_ridge_fit icai_cluster_regression(icai_call *call, const icai_moments *moments,
                                       icai_mat global_slopes, double rows)
{
    icai_mat prior = icai_scaled(call, global_slopes, call->options->ridge.automatic);
    return icai_ridge_about(call, moments, prior, moments->share * rows);
}

static icai_regime fit_regime(icai_call *call, const icai_clusters *clusters, int64_t c,
                              icai_mat global_slopes)
{
    const icai_moments *moments = &clusters->moments[c];
    icai_regime own = {
        .fit = {global_slopes, .shrinkage = icai_zeros(call, 1, global_slopes.rows)}};
    if (clusters->count > 1)
        own.fit = icai_cluster_regression(call, moments, global_slopes, clusters->rows);
    own.errors = icai_error_map(call, own.fit.slopes);
    own.scatter = icai_product_t(call, icai_covariance_with(call, moments, own.errors), own.errors);
    icai_add(icai_diagonal(own.scatter), 1, own.fit.shrinkage);
    return own;
}

icai_mixture icai_fit_mixture(icai_call *call, const icai_column_stats *stats,
                              const icai_clusters *clusters, icai_mat global_slopes)
{
    int64_t criteria = stats->criteria;
    icai_regime *regimes = ICAI_NEW(call, icai_regime, clusters->count);
    icai_mixture mixture = {regimes, ICAI_NEW(call, icai_quadric, clusters->count),
                            .gate = icai_step_gate(call, stats, clusters)};
    icai_mat pooled = icai_zeros(call, criteria, criteria),
             floor = icai_filled(call, 1, criteria, NOISE_FLOOR);
    for (int64_t c = 0; c < clusters->count; c++) {
        regimes[c] = fit_regime(call, clusters, c, global_slopes);
        icai_add(pooled, clusters->moments[c].share, regimes[c].scatter);
    }
    /* The intercepts and the noise are charged as in the BIC. */
    double varying = (double)stats->varying_criteria, parameters = varying * (varying + 3) / 2;
    mixture.evidence =
        mixture.gate.evidence - clusters->rows * (clusters->entropy + varying * log(2 * M_PI) / 2);
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_regime *own = &regimes[c];
        double rows = clusters->moments[c].share * clusters->rows,
               trust = rows / (rows + PRIOR_ROWS);
        icai_mat noise = icai_plus(call, icai_scaled(call, pooled, 1 - trust), trust, own->scatter);
        icai_add(icai_diagonal(noise), 1, floor);
        icai_mat whitener = icai_inverse_cholesky(call, noise);
        double log_deviation = 0;
        for (int64_t k = 0; k < criteria; k++)
            log_deviation -= log(ICAI_AT(whitener, k, k));
        double misfit = icai_dot(icai_product(call, whitener, own->scatter), whitener) / 2;
        mixture.evidence -=
            rows * (log_deviation + misfit) + own->fit.complexity + parameters * log1p(rows) / 2;
        mixture.costs[c] = (icai_quadric){
            clusters->moments[c].mean,
            .factors = icai_product(call, icai_scaled(call, whitener, sqrt(0.5)), own->errors),
            .bias = log_deviation};
        icai_agree(call, &mixture.costs[c].bias, 1);
    }
    icai_agree(call, &mixture.evidence, 1);
    return mixture;
}

/* The gate's logit lowers the cost, which is measured from the cluster's own mean. */
static void add_gate(icai_call *call, const icai_column_stats *stats, const icai_moments *moments,
                     icai_mat v, icai_quadric *cost)
{
    cost->slopes = icai_zeros(call, 1, stats->scale.cols);
    icai_add(icai_col_range(cost->slopes, 0, stats->variables), -1, v);
    cost->bias += icai_dot(cost->slopes, icai_offset_of(call, stats, moments)) -
                  ICAI_AT(v, 0, stats->variables);
}

icai_cluster_fit icai_fit_likelihood(icai_call *call, const icai_clusterer *self,
                                     const icai_clusters *clusters)
{
    icai_mixture mixture = icai_fit_mixture(call, self->stats, clusters, self->global_slopes);
    for (int64_t c = 0; c < mixture.gate.v.rows; c++)
        add_gate(call, self->stats, &clusters->moments[c], icai_row(mixture.gate.v, c),
                 &mixture.costs[c]);
    return (icai_cluster_fit){-mixture.evidence / clusters->rows, .costs = mixture.costs,
                              mixture.gate.v,
                              GATE_RESIDUAL * sqrt(mixture.gate.gain / clusters->rows)};
}
