/* The evidence alone is not enough: it rewards clusters that only describe skewed or uneven noise,
 * which do not help a prediction. Errors here are in standardized units, summed over the criteria.
 */
#include "stages/clustering/usefulness.h"

#include "stages/clustering/likelihood.h"
#include "stages/projection/regression.h"

#include <math.h>

/* Regimes that x cannot tell apart predict as one regression does, to within about this R squared
 * on a thousand rows. A held-out loss must be larger to count against them. */
constexpr double HELD_OUT_SLACK = 0.005;

/* How much smaller the errors are on the fitted rows than on new ones, beyond one regression's:
 * twice the noise for each effective parameter (Mallows 1973), and more as those near a cluster's
 * rows. */
static double optimism(const icai_clusters *clusters, const icai_mixture *mixture, double error)
{
    double sum = (mixture->gate.freedom + (double)(clusters->count - 1)) * error;
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_regime *own = &mixture->regimes[c];
        double freedom = own->fit.freedom / (double)own->scatter.rows;
        double rows = clusters->moments[c].share * clusters->rows;
        sum += freedom * fmax(error, icai_sum(icai_diagonal(own->scatter))) *
               (1 + freedom / fmax(1, rows - freedom));
    }
    return 2 * sum / clusters->rows;
}

static bool predict_better(const ica_model *draft, const icai_clusters *clusters,
                           const icai_mixture *mixture, double criteria, double global_error)
{
    double error = fmax(0, criteria - icai_sum(draft->r2)), gain = global_error - error;
    double standard_error = 2 * sqrt(fmax(0, gain) * error / (criteria * clusters->rows));
    return gain > optimism(clusters, mixture, error) + standard_error;
}

/* Clusters that no gate can find gain nothing in prediction, and are real all the same if their
 * slopes differ from each other by more than their noise. A gate that halves the entropy of the
 * shares does find them. */
static bool are_hidden_regimes(icai_call *call, const icai_clusters *clusters,
                               const icai_mixture *mixture)
{
    icai_mat mean = icai_scaled(call, mixture->regimes->errors, 0);
    for (int64_t c = 0; c < clusters->count; c++)
        icai_add(mean, clusters->moments[c].share, mixture->regimes[c].errors);
    double between = 0, within = 0, chance = 0;
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_moments *moments = &clusters->moments[c];
        const icai_regime *own = &mixture->regimes[c];
        icai_mat departure = icai_plus(call, own->errors, -1, mean);
        between += moments->share * icai_sum(icai_variances_of(call, moments, departure));
        within += moments->share * icai_sum(icai_diagonal(own->scatter));
        chance += moments->share > 0 ? moments->share * log(moments->share) : 0;
    }
    return between > within && clusters->gate.log_likelihood < chance / 2;
}

void icai_judge_usefulness(icai_call *call, const icai_clusterer *self,
                           const icai_clusters *clusters, int64_t components)
{
    icai_column_stats *stats = self->stats;
    icai_mixture local = icai_fit_mixture(call, stats, clusters, self->global_slopes);
    self->draft->evidence = icai_scalar(call, local.evidence);
    if (clusters->count == 1)
        return;
    icai_clusters all = {1, &stats->standardized, .rows = clusters->rows};
    icai_mixture global = icai_fit_mixture(call, stats, &all, self->global_slopes);
    icai_mat slopes = icai_reduce_rank(call, all.moments, self->global_slopes, components).slopes;
    double global_error =
        icai_sum(icai_variances_of(call, all.moments, icai_error_map(call, slopes)));
    bool useful = predict_better(self->draft, clusters, &local, (double)stats->varying_criteria,
                                 global_error) ||
                  are_hidden_regimes(call, clusters, &local);
    /* Only the likelihood's clusters were fitted for their evidence. */
    if (!useful || (self->has_gate && local.evidence <= global.evidence))
        icai_flag_all(call, self->draft, ICA_FLAG_ONE_CLUSTER_FITS);
}

void icai_judge_held_out(icai_call *call, ica_model *draft)
{
    double loss = icai_sum(draft->global_held_out_r2) - icai_sum(draft->held_out_r2);
    if (draft->cluster_count > 1 && loss > HELD_OUT_SLACK * (double)draft->criteria)
        icai_flag_all(call, draft, ICA_FLAG_ONE_CLUSTER_FITS);
}
