#include "stages/clustering/clustering.h"

#include "core/progress.h"
#include "core/view.h"
#include "linalg/dense.h"
#include "stages/clustering/alternation.h"
#include "stages/clustering/starts.h"

#include <inttypes.h>
#include <math.h>

/* Starts on a sample need only be ranked. From 1e-6 to 1e-3 planted planes end at the same
 * objective, for 37% more work at one end and 19% less at the other. */
constexpr double SAMPLE_TOLERANCE = 1e-4;

/* Two clusters have merged when their memberships differ by less than this, in mean square. In
 * c-means, groups 1.4 deviations apart give under 1e-7, and 1.5 apart give 0.02. */
constexpr double MERGED = 1e-3;

/* So that a cluster of just enough rows passes, though its memberships sum to a little less. */
constexpr double SIZE_ROUNDING = 1e-6;

int64_t icai_clusters_wanted(const icai_call *call, int64_t automatic)
{
    const ica_matrix *start = &call->options->initial_memberships.matrix;
    return icai_int_or(&call->options->clusters,
                       start->data ? icai_min(start->cols, ICAI_MOST_CLUSTERS) : automatic);
}

void icai_begin_clustering(icai_call *call, icai_clusterer *self, icai_column_stats *stats,
                           int64_t clusters, bool covariance)
{
    if (clusters > stats->used)
        icai_fail(call, ICA_ERR_DATA,
                  "x has %" PRId64 " rows, which is too few for %" PRId64 " clusters", stats->used,
                  clusters);
    icai_mat units = icai_units(call, stats, stats->criteria > 0);
    self->stats = stats;
    self->draft = icai_new_draft(call, stats, call->progress.stage, clusters, units);
    if (clusters > 1) {
        self->draft->rule = ICAI_QUADRIC_RULE;
        self->draft->gate = stats->criteria > 0 ? ICAI_GAUSSIAN_GATE : ICAI_NO_GATE;
    }
    self->spec =
        (icai_moment_spec){stats->standardized.mean, icai_reciprocals(call, units), 0, covariance};
    self->factor = self->fuzziness_factor = 1;
}

/* The context's own copy, with each row scaled to sum to 1. */
static icai_partition given_start(icai_call *call, const icai_clusterer *self)
{
    icai_mat given = icai_given(call, "initial_memberships", &call->options->initial_memberships,
                                self->stats->rows.count, self->draft->cluster_count);
    for (int64_t j = 0; j < given.rows; j++) {
        icai_mat row = icai_row(given, j);
        for (int64_t c = 0; c < row.cols; c++)
            if (row.values[c] < 0)
                icai_require(call, icai_refuse_cell(call->ctx, ICA_ERR_OPTION,
                                                    "initial_memberships", j, c, row.values[c]));
        double sum = icai_sum(row);
        if (!isnormal(sum))
            icai_fail(call, ICA_ERR_OPTION, "row %" PRId64 " of initial_memberships sums to %g", j,
                      sum);
        icai_scale(row, 1 / sum);
    }
    return (icai_partition){.given = given};
}

/* Weights count as rows, but scaling them down does not lose any. */
static bool is_degenerate(const icai_clusterer *self, const icai_moments *moments)
{
    double rows = fmax(self->stats->weight, (double)self->stats->used);
    return moments->size * rows < (double)self->least_rows * (1 - SIZE_ROUNDING);
}

static bool has_degenerate(const icai_clusterer *self, const icai_cluster_run *run)
{
    bool found = false;
    for (int64_t c = 0; c < run->clusters.count; c++)
        found |= is_degenerate(self, &run->clusters.moments[c]);
    return found;
}

static bool is_better(const icai_clusterer *self, const icai_cluster_run *run,
                      const icai_cluster_run *best)
{
    if (has_degenerate(self, run) != has_degenerate(self, best))
        return has_degenerate(self, best);
    return run->objective < best->objective;
}

static icai_cluster_run best_of_starts(icai_call *call, const icai_clusterer *self,
                                       icai_start_sample *sample, double tolerance, double share)
{
    int64_t starts = call->options->cluster_restarts.integer, rows = sample->values.rows,
            winner = 0;
    int16_t *labels = ICAI_NEW(call, int16_t, starts *rows);
    icai_cluster_run runs[] = {icai_new_run(call, self), icai_new_run(call, self)};
    icai_cluster_run *best = &runs[0], *run = &runs[1];
    for (int64_t i = 0; i < starts; i++) {
        icai_mark mark = icai_here(call);
        icai_begin_run(call, share / (double)starts);
        bool random = self->random_starts_too && i % 2 == 0;
        icai_partition start = (random ? icai_random_start : icai_local_start)(call, self, sample);
        icai_alternate(call, self, &sample->rows, start, tolerance, run);
        icai_label_rows(call, sample, icai_next_rule(call, self, &run->clusters),
                        labels + i * rows);
        if (i == 0 || is_better(self, run, best)) {
            icai_cluster_run *beaten = best;
            best = run;
            run = beaten;
            winner = i;
        }
        icai_rewind(call, mark);
    }
    double agreement = 0;
    for (int64_t i = 0; i < starts; i++)
        if (i != winner)
            agreement += icai_adjusted_rand(call, sample, best->clusters.count,
                                            labels + winner * rows, labels + i * rows);
    if (starts > 1)
        self->draft->agreement = icai_scalar(call, agreement / (double)(starts - 1));
    return *best;
}

static icai_cluster_run fit_from_starts(icai_call *call, const icai_clusterer *self,
                                        icai_start_sample *sample)
{
    icai_rows *rows = &self->stats->rows;
    double tolerance = call->options->cluster_tol.real, share = 1;
    icai_partition start;
    if (call->options->initial_memberships.matrix.data) {
        start = given_start(call, self);
    } else if (sample->rows.total == rows->total) {
        return best_of_starts(call, self, sample, tolerance, share);
    } else {
        share = 0.5;
        icai_cluster_run best =
            best_of_starts(call, self, sample, fmax(tolerance, SAMPLE_TOLERANCE), share);
        start = (icai_partition){.rule = icai_next_rule(call, self, &best.clusters)};
    }
    icai_cluster_run run = icai_new_run(call, self);
    icai_begin_run(call, share);
    icai_alternate(call, self, rows, start, tolerance, &run);
    return run;
}

static double bic_of(const icai_clusterer *self, const icai_cluster_run *run)
{
    double rows = self->stats->weight,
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

static void store_summary(icai_call *call, const icai_clusterer *self, const icai_cluster_run *run)
{
    ica_model *draft = self->draft;
    draft->objective = scalar_if_finite(call, icai_own_objective(self, run->objective));
    if (self->spec.fuzzifier > 1)
        draft->fuzzifier = icai_scalar(call, self->spec.fuzzifier);
    else
        draft->fuzziness = scalar_if_finite(
            call, self->fuzziness_factor * self->fit(call, self, &run->clusters).fuzziness);
    draft->cluster_iterations = icai_scalar(call, (double)run->iterations);
    draft->cluster_residual = icai_scalar(call, run->residual);
    draft->projection_converged = icai_scalar(call, run->converged);
    uint32_t flags = run->converged ? 0 : ICA_FLAG_NOT_CONVERGED;
    if (self->bic_factor > 0) {
        draft->bic = scalar_if_finite(call, bic_of(self, run));
        icai_cluster_run single = icai_single_cluster(call, self);
        if (draft->cluster_count > 1 && bic_of(self, &single) <= bic_of(self, run))
            flags |= ICA_FLAG_ONE_CLUSTER_FITS;
    }
    for (int64_t c = 0; c < draft->cluster_count; c++)
        icai_flag(call, &draft->clusters[c], flags);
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

/* The memberships from x alone: one Gaussian for each cluster, widened by a share of x's variance.
 */
static void store_gate(icai_call *call, const icai_clusterer *self, const icai_moments *moments,
                       icai_cluster *cluster)
{
    int64_t variables = self->draft->variables;
    icai_mat covariance =
        icai_copy(call, icai_block(moments->covariance, 0, 0, variables, variables));
    for (int64_t i = 0; i < variables; i++) {
        double size = self->stats->deviations.values[i] * self->spec.scale.values[i];
        ICAI_AT(covariance, i, i) += 0.01 * (size > 0 ? fmax(size * size, 1e-12) : 1);
    }
    icai_mat whitener = icai_inverse_cholesky(call, covariance);
    double bias = -log(fmax(moments->size, 1e-300));
    for (int64_t i = 0; i < variables; i++)
        bias -= log(ICAI_AT(whitener, i, i));
    cluster->gate_center = icai_col_range(moments->mean, 0, variables);
    cluster->gate_factors = icai_scaled(call, whitener, sqrt(0.5));
    cluster->gate_bias = icai_scalar(call, bias);
}

static void store_rule(icai_call *call, const icai_quadric *cost, icai_cluster *cluster)
{
    cluster->rule_center = cost->center;
    cluster->rule_weights = cost->weights;
    cluster->rule_factors = cost->factors;
    cluster->rule_signs = cost->signs;
    cluster->rule_bias = icai_scalar(call, cost->bias);
}

/* The model keeps the rule that made the last memberships, and the fits made from those, so that
 * its arrays are exact for the memberships that it gives. */
static void store_clusters(icai_call *call, const icai_clusterer *self, const icai_cluster_run *run,
                           icai_start_sample *sample)
{
    ica_model *draft = self->draft;
    int64_t count = draft->cluster_count;
    const icai_rule *unsorted =
        icai_next_rule(call, self, run->iterations > 0 ? &run->before : &run->clusters);
    icai_mat sizes = icai_zeros(call, 1, count);
    for (int64_t c = 0; c < count; c++)
        sizes.values[c] = run->clusters.moments[c].size;
    const int64_t *order = icai_descending_order(call, sizes);
    icai_quadric *costs = ICAI_NEW(call, icai_quadric, count);
    for (int64_t c = 0; c < count; c++)
        costs[c] = unsorted->costs[order[c]];
    icai_rule rule = icai_rule_from(self, count, costs);

    for (int64_t c = 0; c < count; c++) {
        icai_cluster *cluster = &draft->clusters[c];
        const icai_moments *moments = &run->clusters.moments[order[c]];
        icai_local local = {
            {&self->stats->rows, count > 1 ? &rule : nullptr, c}, moments, self->spec.scale};
        self->store(call, self, &local, cluster);
        cluster->size = icai_scalar(call, moments->size * self->stats->weight);
        icai_flag(call, cluster, is_degenerate(self, moments) ? ICA_FLAG_DEGENERATE_CLUSTER : 0);
        if (count > 1)
            store_rule(call, &costs[c], cluster);
        if (draft->gate != ICAI_NO_GATE)
            store_gate(call, self, moments, cluster);
    }
    if (count > 1)
        flag_merged(call, draft, sample, &rule);
}

ica_model *icai_cluster_rows(icai_call *call, const icai_clusterer *self)
{
    bool single = self->draft->cluster_count == 1;
    icai_start_sample sample = single ? (icai_start_sample){} : icai_new_start_sample(call, self);
    icai_cluster_run run =
        single ? icai_single_cluster(call, self) : fit_from_starts(call, self, &sample);
    store_clusters(call, self, &run, &sample);
    store_summary(call, self, &run);
    return self->draft;
}
