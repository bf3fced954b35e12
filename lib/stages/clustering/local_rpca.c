/* Fuzzy local regression-PCA. Its objective decides the memberships; the regressions that the model
 * keeps, their gate and the verdict on them are the same for every objective. */
#include "core/progress.h"
#include "stages/clustering/choice.h"
#include "stages/clustering/clustering.h"
#include "stages/clustering/likelihood.h"
#include "stages/clustering/paper.h"
#include "stages/clustering/usefulness.h"
#include "stages/projection/regression.h"
#include "stages/projection/rpca.h"
#include "stages/rank.h"

#include <math.h>

/* The paper's. */

constexpr double PAPER_FUZZINESS = 0.1;

/* Costs are divided by the fuzziness, and this leaves them 100 decades before they overflow. */
constexpr double LEAST_FUZZINESS = 1e-200;

/* Of standardized x. A direction with less hardly varies in the cluster. */
constexpr double FAINT_VARIANCE = 1e-4;

typedef enum objective { LIKELIHOOD, PAPER, RESIDUAL } objective;
static const char *const OBJECTIVES[] = {"likelihood", "paper", "residual"};

static objective chosen_objective(icai_call *call)
{
    const icai_options *options = call->options;
    const char *papers = !options->alpha.automatic       ? "alpha"
                         : !options->fuzziness.automatic ? "fuzziness"
                         : !options->terms.automatic     ? "terms"
                                                         : nullptr;
    if (icai_is(&options->objective, "residual")) {
        if (options->alpha.real == 0 && options->fuzziness.automatic)
            icai_fail(call, ICA_ERR_OPTION,
                      "with objective=residual and alpha=0, option fuzziness must be set");
        return RESIDUAL;
    }
    if (papers && icai_is(&options->objective, "likelihood"))
        icai_fail(call, ICA_ERR_OPTION,
                  "option %s belongs to the paper's objective, and objective=likelihood has none",
                  papers);
    return papers || icai_is(&options->objective, "paper") ? PAPER : LIKELIHOOD;
}

static icai_ridge_fit global_regression(icai_call *call, const icai_column_stats *stats)
{
    return icai_ridge_about(call, &stats->standardized,
                            icai_zeros(call, stats->criteria, stats->variables), stats->repeated);
}

/* A column that is constant in a cluster keeps a trace of variance from rows that all but belong to
 * another. A component made of that explains less than one row's worth of the criteria. */
static void drop_traces(const icai_moments *moments, double rows, icai_regression *fit)
{
    double one_row = icai_sum(icai_col_range(moments->variances, fit->l.cols, fit->m.cols)) / rows;
    for (; fit->l.rows > 0; fit->l.rows--, fit->s.cols--) {
        icai_mat last = icai_row(fit->l, fit->l.rows - 1);
        if (icai_dot(last, last) * FAINT_VARIANCE < 1 ||
            icai_square(ICAI_AT(fit->s, 0, fit->s.cols - 1)) > one_row)
            return;
    }
}

static void store(icai_call *call, const icai_clusterer *base, const icai_local *given,
                  icai_cluster *cluster)
{
    icai_column_stats *stats = base->stats;
    icai_moments moments =
        icai_rescaled(call, given->moments,
                      icai_scale_rows_cols(call, ICAI_NONE, base->draft->scale, stats->scale));
    icai_ridge_fit ridge = global_regression(call, stats);
    if (given->part.rule && !(icai_flags(cluster) & ICA_FLAG_DEGENERATE_CLUSTER))
        ridge = icai_cluster_regression(call, &moments, ridge.slopes, stats->repeated);
    icai_regression fit = icai_reduce_rank(call, &moments, ridge.slopes,
                                           ((const icai_local_regression *)base)->components);
    if (given->part.rule)
        drop_traces(&moments, moments.share * stats->repeated, &fit);
    cluster->ridge = ridge.penalties;
    icai_store_regression(call, base->draft, cluster,
                          &(icai_local){given->part, &moments, stats->scale}, &fit);
}

static icai_local_regression clusterer_for(icai_call *call, icai_column_stats *stats, int64_t rank)
{
    static const icai_start_kind starts[] = {ICAI_RANDOM_START, ICAI_LOCAL_START,
                                             ICAI_KMEANS_START};
    /* On real tables local starts do best alone, but each kind wins on some. */
    static const icai_start_kind likelihood_starts[] = {
        ICAI_LOCAL_START,  ICAI_KMEANS_START, ICAI_FITTED_START, ICAI_X_START,
        ICAI_LOCAL_START,  ICAI_RANDOM_START, ICAI_LOCAL_START,  ICAI_ERROR_START,
        ICAI_KMEANS_START, ICAI_LOCAL_START};
    const icai_options *options = call->options;
    int64_t width = stats->varying_variables + stats->varying_criteria;
    int64_t components =
        icai_components_within(call, rank, icai_min(rank, stats->varying_criteria));
    icai_local_regression self = {.base = {icai_fit_paper, icai_regression_misfit, store,
                                           .least_rows = stats->varying_variables + 1,
                                           .seed_columns = icai_width(&stats->rows), starts,
                                           ICAI_LENGTH(starts),
                                           global_regression(call, stats).slopes},
                                  .components = components,
                                  .terms = icai_int_or(&options->terms, components),
                                  .alpha = options->alpha.real};
    switch (chosen_objective(call)) {
    case LIKELIHOOD:
        self.base.fit = icai_fit_likelihood;
        self.base.starts = likelihood_starts;
        self.base.start_kinds = ICAI_LENGTH(likelihood_starts);
        self.base.has_gate = true;
        break;
    case PAPER:
        self.lambda = fmax(LEAST_FUZZINESS, icai_real_or(&options->fuzziness, PAPER_FUZZINESS));
        self.base.may_rise = true;
        break;
    case RESIDUAL:
        /* By default, the lambda at which the memberships are those of Gaussian residuals. */
        self.lambda =
            fmax(LEAST_FUZZINESS, icai_real_or(&options->fuzziness,
                                               2 * self.alpha / (double)stats->varying_criteria));
        self.base.fit = icai_fit_residual;
        self.base.bic_factor = 1 / self.lambda;
        self.base.parameters = (double)(width + components * (width - components));
    }
    return self;
}

/* Whole weights give the estimates of as many repeated rows, for which the priors count less. The
 * flags stay as they were. */
static void refit_as_repeated(icai_call *call, icai_column_stats *stats, icai_clusterer *self,
                              icai_clustering *found)
{
    uint32_t verdict = ica_model_flags(self->draft) & ICA_FLAG_ONE_CLUSTER_FITS;
    icai_cluster_run *run = &found->run;
    self->stats = stats;
    self->global_slopes = global_regression(call, stats).slopes;
    if (self->has_gate && run->iterations > 0) {
        bool converged = run->converged;
        icai_partition start = icai_next_partition(call, self, &run->clusters);
        run->clusters.rows = run->before.rows = stats->repeated;
        icai_begin_run(call, 0);
        icai_alternate(call, self, &stats->rows, &start, icai_goal_for(call, self, run), run);
        run->converged = converged;
    }
    icai_store_clustering(call, self, found);
    icai_store_r2(call, self->draft, stats);
    icai_flag_all(call, self->draft, verdict);
}

static ica_model *fit_local_rpca(icai_call *call, icai_column_stats *stats, int64_t clusters)
{
    /* The search and the flags go by what the rows are worth, whatever the weights' unit. */
    icai_column_stats worth = *stats;
    worth.repeated = worth.observations;
    int64_t rank = icai_spectrum_of_x(call, stats).values.cols;
    icai_local_regression self = clusterer_for(call, &worth, rank);
    icai_clusterer *base = &self.base;
    icai_begin_clustering(call, base, &worth, clusters, true);
    ica_model *draft = base->draft;
    draft->kind = ICAI_REGRESSION;
    icai_record_choice(draft, "objective", OBJECTIVES[chosen_objective(call)]);
    draft->rank = icai_scalar(call, (double)rank);

    icai_clustering found = icai_search_clusters(call, base);
    icai_clusters measured = icai_store_clustering(call, base, &found);
    icai_store_r2(call, draft, &worth);
    icai_judge_usefulness(call, base, &measured, self.components);
    if (stats->repeated != worth.repeated)
        refit_as_repeated(call, stats, base, &found);
    return draft;
}

static ica_model *draft_local_rpca(icai_call *call, const void *data)
{
    icai_column_stats *stats = icai_stats_of_data(call, data, true, ICAI_COVARIANCE);
    icai_check_folds(call, stats, icai_clusters_wanted(call, 2));
    ica_model *draft = icai_draft_clusters(call, stats, fit_local_rpca, 2);
    icai_cross_validate(call, stats, draft, icai_draft_rpca, fit_local_rpca);
    icai_judge_held_out(call, draft);
    return draft;
}

ica_status ica_local_rpca(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "local_rpca", draft_local_rpca, data, out);
}
