#include "stages/clustering/clustering.h"

#include "linalg/dense.h"
#include "stages/clustering/gate.h"

#include <inttypes.h>
#include <math.h>

/* Two clusters have merged when their memberships differ by less than this, in mean square. In
 * c-means, groups 1.4 deviations apart give under 1e-7, and 1.5 apart give 0.02. */
constexpr double MERGED = 1e-3;

/* Those that storing raises for single clusters, whose order may differ if they are stored again.
 */
constexpr uint32_t OWN_FLAGS =
    ICA_FLAG_DEGENERATE_CLUSTER | ICA_FLAG_MERGED_CLUSTERS | ICA_FLAG_FEWER_COMPONENTS;

/* Of the progress, for each number of clusters that is tried: a choice takes about five. */
constexpr double CANDIDATE_SHARE = 0.2;

void icai_begin_clustering(icai_call *call, icai_clusterer *self, icai_column_stats *stats,
                           int64_t clusters, bool covariance)
{
    if (clusters > stats->used)
        icai_fail(call, ICA_ERR_DATA,
                  "x has %" PRId64 " rows, which is too few for %" PRId64 " clusters", stats->used,
                  clusters);
    /* A likelihood depends on the units only through its priors, which suit standardized columns.
     */
    icai_mat units =
        self->has_gate ? stats->deviations : icai_units(call, stats, stats->criteria > 0);
    self->stats = stats;
    self->draft = icai_new_draft(call, stats, call->progress.stage, clusters, units);
    if (clusters > 1) {
        self->draft->rule = ICAI_QUADRIC_RULE;
        self->draft->gate = stats->criteria > 0 ? ICAI_LOGISTIC_GATE : ICAI_NO_GATE;
    }
    self->spec =
        (icai_moment_spec){stats->standardized.mean, icai_reciprocals(call, units), 0, covariance};
    self->factor = self->fuzziness_factor = 1;
    self->progress_share = icai_is(&call->options->clusters, "choose") ? CANDIDATE_SHARE : 1;
    if (stats->criteria > 0)
        self->progress_share /= (double)(1 + call->options->folds.integer);
}

static double bic_of(const icai_clusterer *self, const icai_cluster_run *run)
{
    double rows = self->stats->observations,
           cost = self->bic_factor * icai_own_objective(self, run->objective);
    for (int64_t c = 0; c < run->clusters.count; c++) {
        double share = run->clusters.moments[c].size;
        cost -= share > 0 ? share * log(share) : 0;
    }
    return 2 * rows * cost + (double)run->clusters.count * (self->parameters + 1) * log(rows);
}

/* A figure that the caller's units cannot express is left out. */
static icai_mat scalar_if_finite(icai_call *call, double value)
{
    return isfinite(value) ? icai_scalar(call, value) : ICAI_NONE;
}

static void store_summary(icai_call *call, const icai_clusterer *self, const icai_clustering *found)
{
    const icai_cluster_run *run = &found->run;
    ica_model *draft = self->draft;
    draft->agreement = found->agreement;
    draft->objective = scalar_if_finite(call, icai_own_objective(self, run->objective));
    if (self->spec.fuzzifier > 1)
        draft->fuzzifier = icai_scalar(call, self->spec.fuzzifier);
    else if (!self->has_gate)
        draft->fuzziness = scalar_if_finite(
            call, self->fuzziness_factor * self->fit(call, self, &run->clusters).fuzziness);
    draft->cluster_iterations = icai_scalar(call, (double)run->iterations);
    draft->cluster_residual = icai_scalar(call, run->residual);
    draft->projection_converged = icai_scalar(call, run->converged);
    uint32_t flags = run->converged ? 0 : ICA_FLAG_NOT_CONVERGED;
    flags |= found->unconfirmed ? ICA_FLAG_STARTS_DISAGREE : 0;
    if (self->bic_factor > 0) {
        draft->bic = scalar_if_finite(call, bic_of(self, run));
        icai_cluster_run single = icai_single_cluster(call, self);
        if (draft->cluster_count > 1 && bic_of(self, &single) <= bic_of(self, run))
            flags |= ICA_FLAG_ONE_CLUSTER_FITS;
    }
    icai_flag_all(call, draft, flags);
}

static void flag_merged(icai_call *call, ica_model *draft, icai_start_sample *sample,
                        const icai_rule *rule)
{
    icai_mat u = icai_tabulate_memberships(call, &sample->rows, rule);
    icai_mat overlap = icai_product(
        call, icai_scale_rows_cols(call, ICAI_NONE, icai_transposed(u), sample->weights), u);
    for (int64_t a = 0; a < rule->clusters; a++)
        for (int64_t b = 0; b < rule->clusters; b++) {
            double apart = ICAI_AT(overlap, a, a) + ICAI_AT(overlap, b, b);
            if (a != b && apart - 2 * ICAI_AT(overlap, a, b) < MERGED * apart)
                icai_flag(call, &draft->clusters[a], ICA_FLAG_MERGED_CLUSTERS);
        }
}

/* The gate acts on standardized x, and a model's rules on x over its own scale. */
static void store_gate(icai_call *call, const icai_clusterer *self, icai_mat v,
                       icai_cluster *cluster)
{
    const icai_column_stats *stats = self->stats;
    icai_mat units = icai_scale_rows_cols(call, ICAI_NONE, self->draft->scale, stats->scale);
    cluster->gate_center = icai_col_range(stats->standardized.mean, 0, stats->variables);
    cluster->gate_slopes = icai_scale_rows_cols(
        call, ICAI_NONE, icai_scaled(call, icai_col_range(v, 0, stats->variables), -1), units);
    cluster->gate_bias = icai_scalar(call, -ICAI_AT(v, 0, stats->variables));
}

static void store_rule(icai_call *call, const icai_quadric *cost, icai_cluster *cluster)
{
    cluster->rule_center = cost->center;
    cluster->rule_weights = cost->weights;
    cluster->rule_factors = cost->factors;
    cluster->rule_signs = cost->signs;
    cluster->rule_slopes = cost->slopes;
    cluster->rule_bias = icai_scalar(call, cost->bias);
}

/* By size; but a refit keeps the order of the model that it started from. */
static const int64_t *cluster_order(icai_call *call, const icai_clusters *clusters)
{
    icai_mat sizes = icai_zeros(call, 1, clusters->count);
    for (int64_t c = 0; c < clusters->count && !call->ctx->previous; c++)
        sizes.values[c] = clusters->moments[c].size;
    return icai_descending_order(call, sizes);
}

static icai_clusters standardized(icai_call *call, const icai_clusterer *self,
                                  icai_clusters clusters)
{
    icai_mat factors =
        icai_scale_rows_cols(call, ICAI_NONE, self->draft->scale, self->stats->scale);
    const icai_moments *own = clusters.moments;
    clusters.moments = ICAI_NEW(call, icai_moments, clusters.count);
    for (int64_t c = 0; c < clusters.count; c++)
        clusters.moments[c] = icai_rescaled(call, &own[c], factors);
    return clusters;
}

/* The model keeps the rule that made the last memberships, and the fits made from those, so that
 * its arrays are exact for the memberships that it gives. */
icai_clusters icai_store_clustering(icai_call *call, const icai_clusterer *self,
                                    icai_clustering *found)
{
    ica_model *draft = self->draft;
    const icai_cluster_run *run = &found->run;
    int64_t count = draft->cluster_count;
    icai_partition last =
        icai_next_partition(call, self, run->iterations > 0 ? &run->before : &run->clusters);
    icai_clusters clusters = standardized(call, self, run->clusters);
    if (draft->gate != ICAI_NO_GATE && !self->has_gate) {
        clusters.rows = self->stats->repeated;
        icai_fit_gate(call, self->stats, &found->sample, last.rule, &clusters);
        last.gate = clusters.gate.v;
    }
    const int64_t *order = cluster_order(call, &clusters);
    icai_quadric *costs = ICAI_NEW(call, icai_quadric, count);
    for (int64_t c = 0; c < count; c++)
        costs[c] = last.rule->costs[order[c]];
    icai_rule rule = icai_rule_from(self, count, costs);

    for (int64_t c = 0; c < count; c++) {
        icai_cluster *cluster = &draft->clusters[c];
        const icai_moments *moments = &run->clusters.moments[order[c]];
        icai_local local = {
            {&self->stats->rows, count > 1 ? &rule : nullptr, c}, moments, self->spec.scale};
        cluster->flags = icai_scalar(call, icai_flags(cluster) & ~OWN_FLAGS);
        icai_flag(call, cluster,
                  icai_is_degenerate(self, moments) ? ICA_FLAG_DEGENERATE_CLUSTER : 0);
        self->store(call, self, &local, cluster);
        cluster->size = icai_scalar(call, moments->size * self->stats->weight);
        cluster->profile = icai_offset_of(call, self->stats, moments);
        if (count > 1)
            store_rule(call, &costs[c], cluster);
        if (draft->gate != ICAI_NO_GATE)
            store_gate(call, self, icai_row(last.gate, order[c]), cluster);
    }
    if (count > 1)
        flag_merged(call, draft, &found->sample, &rule);
    store_summary(call, self, found);
    return clusters;
}
