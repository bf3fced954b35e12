#include "stages/clustering/varieties.h"

#include "stages/clustering/clustering.h"
#include "stages/clustering/gaussian_evidence.h"
#include "stages/rank.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* Beside the largest: criteria that are dependent up to rounding count once. */
constexpr double LEAST_CRITERION_VARIANCE = 1e-10;

/* A cluster is thin if under this share of its spread lies across it. Otherwise the difference
 * of squares loses at most 4 of its 16 digits. */
constexpr double THIN = 1e-4;

/* Of the variance that it is compared with; the default rank tolerance squared. */
constexpr double NEGLIGIBLE_SHARE = 1e-12;

typedef struct varieties {
    icai_clusterer base;
    int64_t components;
    double freedom;   /* the directions across a variety, M - N */
    double fuzziness; /* 0 if it is automatic */
    double floor;     /* keeps the automatic fuzziness above 0 when the fits are exact */
} varieties;

icai_remainder icai_remainder_of(icai_call *call, const icai_moments *moments, int64_t variables)
{
    icai_mat all = moments->covariance;
    int64_t criteria = all.cols - variables;
    icai_eigen y = icai_eigen_of(call, icai_block(all, variables, variables, criteria, criteria));
    double floor = LEAST_CRITERION_VARIANCE * fmax(1, ICAI_AT(y.values, 0, 0));
    icai_mat whitener = icai_principal_whitener(call, y, icai_count_above(y.values, floor));
    icai_mat loadings =
        icai_product_t(call, icai_block(all, 0, variables, variables, criteria), whitener);
    icai_mat slopes = icai_product(call, loadings, whitener);
    return (icai_remainder){
        slopes,
        icai_side_by_side(call, icai_identity(call, variables), icai_scaled(call, slopes, -1)),
        icai_plus(call, icai_block(all, 0, 0, variables, variables), -1,
                  icai_product_t(call, loadings, loadings))};
}

void icai_store_slopes(icai_call *call, const ica_model *draft, const icai_local *local,
                       icai_mat slopes, icai_cluster *cluster)
{
    icai_mat x_units = icai_reciprocals(call, icai_col_range(local->scale, 0, draft->variables));
    cluster->scaled_criteria_mixing = icai_scale_rows_cols(call, x_units, slopes, ICAI_NONE);
    cluster->criteria_mixing =
        icai_in_own_units(call, cluster->scaled_criteria_mixing,
                          icai_col_range(draft->scale, draft->variables, draft->criteria));
}

typedef struct variety {
    icai_remainder remainder; /* absent without criteria */
    icai_eigen axes;          /* their vectors act on the whole row; absent for a point */
    double spread;            /* the mean squared distance from the centre */
    double distance;          /* and from the variety */
} variety;

static variety fit_variety(icai_call *call, const varieties *self, const icai_moments *moments)
{
    int64_t variables = self->base.draft->variables;
    variety fit = {.spread = icai_sum(icai_col_range(moments->variances, 0, variables))};
    fit.distance = fit.spread;
    if (!moments->covariance.values)
        return fit;
    if (self->base.draft->criteria > 0) {
        fit.remainder = icai_remainder_of(call, moments, variables);
        fit.axes = icai_eigen_of(call, fit.remainder.covariance);
        fit.axes.vectors = icai_product(call, fit.axes.vectors, fit.remainder.map);
    } else {
        fit.axes = icai_eigen_of(call, moments->covariance);
    }
    int64_t real = icai_count_above(fit.axes.values, 8 * DBL_EPSILON * fit.spread);
    fit.distance = icai_sum(
        icai_col_range(fit.axes.values, self->components, icai_max(0, real - self->components)));
    return fit;
}

/* The squared distance is the sum of squares across the variety. The whole square less those along
 * it is quicker, but cancels, so it serves only where the cluster is not thin. */
static icai_quadric squared_distance(icai_call *call, const varieties *self,
                                     const icai_moments *moments, const variety *fit)
{
    int64_t along = self->components, variables = self->base.draft->variables,
            across = variables - along;
    bool by_difference =
        !fit->remainder.map.values && along < across && fit->distance >= THIN * fit->spread;
    if (!by_difference)
        return (icai_quadric){moments->mean,
                              .factors = icai_row_range(fit->axes.vectors, along, across),
                              .signs = icai_filled(call, 1, across, 1)};
    icai_quadric quadric = {moments->mean, .weights = icai_filled(call, 1, variables, 1)};
    if (along > 0) {
        quadric.factors = icai_row_range(fit->axes.vectors, 0, along);
        quadric.signs = icai_filled(call, 1, along, -1);
    }
    return quadric;
}

static icai_quadric misfit(icai_call *call, const icai_clusterer *base, const icai_moments *moments)
{
    variety fit = fit_variety(call, (const varieties *)base, moments);
    return squared_distance(call, (const varieties *)base, moments, &fit);
}

static icai_cluster_fit fit_all(icai_call *call, const icai_clusterer *base,
                                const icai_clusters *clusters)
{
    const varieties *self = (const varieties *)base;
    icai_cluster_fit fitted = {.costs = ICAI_NEW(call, icai_quadric, clusters->count)};
    double distance = 0;
    for (int64_t c = 0; c < clusters->count; c++) {
        const icai_moments *moments = &clusters->moments[c];
        variety fit = fit_variety(call, self, moments);
        distance += moments->share * fit.distance;
        fitted.costs[c] = squared_distance(call, self, moments, &fit);
    }
    if (base->spec.fuzzifier > 1) {
        fitted.objective = distance;
        return fitted;
    }
    if (self->fuzziness > 0) {
        fitted.fuzziness = self->fuzziness;
        fitted.objective = distance + self->fuzziness * clusters->entropy;
    } else {
        fitted.fuzziness = 2 * (distance + self->floor) / self->freedom;
        fitted.objective = self->freedom / 2 * log(distance + self->floor) + clusters->entropy;
    }
    for (icai_quadric *cost = fitted.costs; cost < fitted.costs + clusters->count; cost++) {
        icai_scale(cost->weights, 1 / fitted.fuzziness);
        icai_scale(cost->signs, 1 / fitted.fuzziness);
    }
    return fitted;
}

static void store(icai_call *call, const icai_clusterer *base, const icai_local *local,
                  icai_cluster *cluster)
{
    const varieties *self = (const varieties *)base;
    variety fit = fit_variety(call, self, local->moments);
    icai_mat map = icai_zeros(call, 0, local->scale.cols);
    int64_t real =
        icai_count_above(fit.axes.values, NEGLIGIBLE_SHARE * fmax(fit.spread, 1e4 * self->floor));
    if (icai_min(self->components, real) > 0)
        map = icai_principal_whitener(call, fit.axes, icai_min(self->components, real));
    if (fit.remainder.slopes.values)
        icai_store_slopes(call, base->draft, local, fit.remainder.slopes, cluster);
    icai_store_components(call, base->draft, cluster, local, icai_whitened(call, local, map, 0),
                          ICAI_WHITE);
    icai_flag_shortfall(call, cluster);
}

/* Distances are in units of one deviation, or of a common one that the caller never sees. */
static void choose_objective(icai_call *call, varieties *self)
{
    const icai_options *options = call->options;
    icai_clusterer *base = &self->base;
    bool standardized = icai_int_or(&options->standardize, base->draft->criteria > 0);
    double unit =
        standardized
            ? 1
            : icai_largest_magnitude(icai_col_range(base->draft->scale, 0, base->draft->variables));
    base->fuzziness_factor = unit * unit;
    if (!options->fuzzifier.automatic && !options->fuzziness.automatic)
        icai_fail(call, ICA_ERR_OPTION,
                  "options fuzziness and fuzzifier are alternatives: set only one");
    if (!options->fuzzifier.automatic) {
        base->spec.fuzzifier = options->fuzzifier.real;
        base->factor = base->stats->weight * unit * unit;
    } else if (!options->fuzziness.automatic) {
        self->fuzziness = fmax(1e-200, fmin(1e200, options->fuzziness.real / unit / unit));
        base->factor = unit * unit;
    } else {
        base->offset = self->freedom * log(unit);
        base->bic_factor = 1;
        base->parameters = (double)base->least_rows * self->freedom;
    }
}

ica_model *icai_draft_varieties(icai_call *call, icai_column_stats *stats, int64_t clusters,
                                int64_t rank)
{
    int64_t asked = icai_int_or(&call->options->components, 0);
    if (asked >= stats->variables)
        icai_fail(call, ICA_ERR_OPTION,
                  "option components is %" PRId64 ", but clusters in %" PRId64
                  " variables can be told apart only with fewer",
                  asked, stats->variables);
    static const icai_start_kind starts[] = {ICAI_LOCAL_START};
    varieties self = {.base = {fit_all, misfit, store, .seed_columns = stats->variables, starts,
                               ICAI_LENGTH(starts)},
                      .components = icai_components_within(call, 2, icai_max(0, rank - 1))};
    icai_begin_clustering(call, &self.base, stats, clusters, self.components + stats->criteria > 0);
    self.base.draft->kind = stats->criteria > 0 ? ICAI_RESIDUAL : ICAI_COMPONENTS;
    double varying = (double)stats->varying_variables;
    self.freedom = varying - (double)self.components;
    self.floor = NEGLIGIBLE_SHARE * varying; /* which is the total variance, in either units */
    self.base.least_rows = self.components + 1 + stats->varying_criteria;
    choose_objective(call, &self);
    if (rank >= 0)
        self.base.draft->rank = icai_scalar(call, (double)rank);
    icai_clustering found = icai_search_clusters(call, &self.base);
    icai_store_clustering(call, &self.base, &found);
    if (icai_is(&call->options->clusters, "choose"))
        self.base.draft->evidence =
            icai_scalar(call, icai_gaussian_evidence(call, stats, self.base.draft));
    return self.base.draft;
}
