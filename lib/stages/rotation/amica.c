/* AMICA (Palmer, Kreutz-Delgado and Makeig 2012, "AMICA: an adaptive mixture of independent
 * component analyzers with shared components"): from a fitted mixture to a model's arrays. */
#include "linalg/orthogonal.h"
#include "linalg/volume.h"
#include "model/affine.h"
#include "stages/previous.h"
#include "stages/rotation/amica_search.h"
#include "stages/rotation/gaussian.h"
#include "stages/rotation/infomax.h"
#include "stages/rotation/rotation.h"

#include <inttypes.h>
#include <math.h>

/* Of Infomax, unless a tolerance tighter than the default takes it along. At 1e-2, 64 channels of
 * EEG take four times the passes to the same likelihood; 1e-4 saves none. */
constexpr double START_TOLERANCE = 1e-3;

/* With fewer rows than this for each of a source's parameters, its terms would only pick out single
 * rows. A single model then stays at its start. */
enum { LEAST_ROWS_EACH = 2 };

/* Of the time on EEG, after Infomax. */
constexpr double OWN_SHARE = 0.9;

/* Beside 1 on all the rows. The solver does not follow a model into a thinner direction. */
constexpr double LEAST_VARIANCE = 1 / (ICAI_LONGEST_ROW * ICAI_LONGEST_ROW);

static icai_outcome find_start(icai_call *call, icai_signal *signal, icai_goal goal,
                               icai_solution *solution)
{
    /* Rough restarts would differ, and make steady components look unstable. */
    double wanted = icai_real_or(&call->options->tol, ICAI_DEFAULT_TOLERANCE);
    double looser =
        call->options->restarts.integer > 1 ? 1 : START_TOLERANCE / ICAI_DEFAULT_TOLERANCE;
    goal.tolerance =
        looser * (wanted > 0 ? fmin(wanted, ICAI_DEFAULT_TOLERANCE) : ICAI_DEFAULT_TOLERANCE);
    /* On EEG an annealed start saves no time, and ends 7e-5 lower on average over 48 seeds. */
    goal.never_anneal = true;
    return icai_solve_infomax(call, signal, goal, solution);
}

static icai_method choose_method(const icai_options *)
{
    return (icai_method){find_start, .tolerance = START_TOLERANCE, .limit = ICAI_DEFAULT_LIMIT};
}

/* A base that has clusters has used the option. */
static int64_t models_asked_for(icai_call *call, const icai_rotating *job)
{
    const icai_setting *clusters = &call->options->clusters;
    const ica_model *base = job->draft;
    if (base->cluster_count > 1)
        return 1;
    if (clusters->word && !icai_is(clusters, "auto"))
        icai_fail(call, ICA_ERR_OPTION, "amica needs clusters to be a number, not %s",
                  clusters->word);
    int64_t models = icai_int_or(clusters, 1);
    if (models > 1 && (base->criteria > 0 || base->clusters->unmixing.rows == 0))
        icai_fail(call, ICA_ERR_OPTION,
                  "amica with several clusters needs a base with components and without criteria");
    if (models > job->stats->used)
        icai_fail(call, ICA_ERR_DATA,
                  "%" PRId64 " clusters need at least as many rows, but there are %" PRId64, models,
                  job->stats->used);
    return models;
}

/* In a refit of several models, their unmixings; otherwise absent. */
static icai_mixture previous_models(icai_call *call, const icai_cluster *base, int64_t models)
{
    icai_mixture mixture = icai_zero_mixture(call, models, base->unmixing.rows);
    for (int64_t h = 0; h < models; h++) {
        icai_mat w = icai_previous_rotation(call, h, base);
        if (!w.values)
            return (icai_mixture){};
        icai_assign(icai_row(mixture.values, h), icai_first_mixture(call, w, 0).values);
    }
    return mixture;
}

/* A fit, and the signal that its parameters refer to. */
typedef struct fitted {
    const icai_rotating *job;
    icai_signal signal;
    icai_amica_fit fit;
    icai_mat shares;
    double log_volume; /* of the map from x to the signal */
} fitted;

static double log_volume_of(icai_call *call, const icai_signal *signal, int64_t variables)
{
    icai_mat map = icai_scale_rows_cols(call, ICAI_NONE, signal->whitener, signal->scale);
    map = icai_col_range(map, 0, variables);
    return map.rows == map.cols ? icai_log_determinant(call, map) : icai_log_volume(call, map);
}

/* Stores model h, whose unmixing of the `own` signal is in the solution. */
static void store_model(icai_call *call, const fitted *all, int64_t h, const icai_local *local,
                        icai_signal *own, icai_solution solution, icai_cluster *cluster)
{
    icai_amica_model model = icai_model_in(all->fit.mixture, h);
    int64_t n = model.w.rows;
    solution.iterations = all->fit.iterations;
    solution.loss = all->fit.likelihood.loss;
    solution.converged = all->fit.converged;
    solution.tails = 0;
    solution.residuals = icai_zeros(call, 1, n);
    icai_keep_residuals(&solution, icai_model_in(all->fit.likelihood.gradient, h).w);
    solution.residual = all->fit.residual;
    solution.outputs.current = false;
    icai_update_output_stats(call, own, &solution);
    double observations = all->job->stats->observations * local->moments->size;
    solution.gaussian_like =
        icai_undetermined(call, &all->job->method, own, &solution, observations);
    icai_arrangement sorted =
        icai_store_rotation(call, all->job, local, own->whitener, &solution, cluster);

    icai_mat shift =
        icai_col_range(icai_plus(call, own->center, -1, all->signal.center), 0, own->scale.cols);
    shift = icai_scale_rows_cols(call, ICAI_NONE, shift, own->scale);
    icai_mat means =
        icai_product_t(call, icai_product_t(call, shift, all->signal.whitener), model.w);
    icai_add(means, -1, model.offsets);
    icai_mat deviations = icai_row_lengths(call, solution.w);
    double log_determinant = all->log_volume + icai_log_determinant(call, model.w);
    cluster->densities = icai_rows_in_order(call, icai_densities_of(call, model), sorted.order, n);
    for (int64_t i = 0; i < n; i++) {
        int64_t k = sorted.order[i];
        icai_transform_density(icai_row(cluster->densities, i), means.values[k],
                               sorted.signs.values[i] / deviations.values[k]);
        log_determinant -= log(deviations.values[k]);
    }
    cluster->log_determinant = icai_scalar(call, log_determinant);
    cluster->share = icai_scalar(call, all->shares.values[h]);
}

/* The rule has its own copy of each model, so that it outlives a later rotation. */
static void store_rule(icai_call *call, const fitted *all, int64_t h, icai_cluster *cluster)
{
    icai_amica_model model = icai_model_in(all->fit.mixture, h);
    icai_mat units =
        icai_scale_rows_cols(call, ICAI_NONE, all->signal.scale, all->job->draft->scale);
    cluster->rule_center = all->signal.center;
    cluster->rule_factors = icai_scale_rows_cols(
        call, ICAI_NONE, icai_product(call, model.w, all->signal.whitener), units);
    cluster->rule_densities = icai_densities_of(call, model);
    for (int64_t i = 0; i < model.w.rows; i++)
        icai_transform_density(icai_row(cluster->rule_densities, i), -model.offsets.values[i], 1);
    cluster->rule_bias =
        icai_scalar(call, -log(all->shares.values[h]) - icai_log_determinant(call, model.w));
}

/* A model whose rows are too few, or do not vary in some direction, cannot be whitened on them. It
 * is flagged, and described on all the rows. */
static void describe_model(icai_call *call, const fitted *all, icai_local local,
                           icai_cluster *cluster)
{
    icai_column_stats *stats = all->job->stats;
    icai_mat whitener = all->signal.whitener;
    int64_t h = local.part.cluster, n = whitener.rows;
    double size = local.moments->size;
    icai_mat covariance =
        icai_product_t(call, icai_covariance_with(call, local.moments, whitener), whitener);
    icai_eigen axes = icai_eigen_of(call, covariance);
    icai_solution solution = icai_new_solution(call, n);
    solution.w = icai_model_in(all->fit.mixture, h).w;
    if (size * stats->observations < (double)(ICAI_LEAST_ROWS_PER_COLUMN * n) ||
        icai_count_above(axes.values, LEAST_VARIANCE) < n) {
        icai_flag(call, cluster, ICA_FLAG_DEGENERATE_CLUSTER);
        local = icai_all_rows(stats);
    } else {
        icai_mat root = icai_inverse_root(call, axes);
        solution.w = icai_product(call, solution.w, icai_product(call, covariance, root));
        whitener = icai_product(call, root, whitener);
    }
    icai_signal own = icai_signal_of(local.part, local.moments->mean, local.scale, whitener,
                                     stats->effective * local.moments->size);
    store_model(call, all, h, &local, &own, solution, cluster);
    cluster->size = icai_scalar(call, stats->weight * size);
}

/* Replaces the draft's one cluster by a cluster for each model, the largest first except in a
 * refit. */
static void store_models(icai_call *call, const fitted *all)
{
    ica_model *draft = all->job->draft;
    icai_column_stats *stats = all->job->stats;
    int64_t models = all->shares.cols;
    icai_cluster *unsorted = ICAI_NEW(call, icai_cluster, models);
    for (int64_t h = 0; h < models; h++) {
        unsorted[h] = *draft->clusters;
        store_rule(call, all, h, &unsorted[h]);
    }
    draft->clusters = unsorted;
    draft->cluster_count = models;
    draft->rule = ICAI_DENSITY_RULE;
    const icai_rule *rule = icai_rule_of(call, draft, false);
    const icai_moments *moments = icai_moments_by_rule(call, stats, rule);
    icai_mat sizes = icai_zeros(call, 1, models);
    for (int64_t h = 0; h < models; h++) {
        describe_model(call, all, (icai_local){{&stats->rows, rule, h}, &moments[h], stats->scale},
                       &unsorted[h]);
        sizes.values[h] = call->ctx->previous ? 0 : moments[h].size;
    }
    const int64_t *order = icai_descending_order(call, sizes);
    draft->clusters = ICAI_NEW(call, icai_cluster, models);
    for (int64_t c = 0; c < models; c++)
        draft->clusters[c] = unsorted[order[c]];
}

/* By the BIC. A source has a row of W and a shape, less its scale and one alpha. */
static bool one_model_fits(const fitted *all, double gain)
{
    int64_t n = all->fit.mixture.sources, more = all->shares.cols - 1;
    double rows = all->job->stats->observations;
    return more > 0 &&
           2 * rows * gain < (double)(more * (n * (n + ICAI_SHAPE - 2) + 1)) * log(rows);
}

static void store_likelihood(icai_call *call, const fitted *all)
{
    ica_model *draft = all->job->draft;
    const icai_amica_fit *fit = &all->fit;
    double mean = icai_mean_log_likelihood(&fit->likelihood, fit->floor) + all->log_volume;
    draft->log_likelihood = icai_scalar(call, mean / (double)fit->mixture.sources);
    if (isfinite(fit->floor)) {
        draft->rejected_rows = icai_scalar(call, (double)fit->likelihood.rejected);
        draft->rejection_threshold = icai_scalar(call, fit->floor + all->log_volume);
    }
}

static void refine(icai_call *call, const icai_rotating *job, const icai_local *local,
                   icai_signal signal, icai_solution start)
{
    ica_model *draft = job->draft;
    icai_cluster *cluster = &draft->clusters[local->part.cluster];
    int64_t models = models_asked_for(call, job);
    fitted all = {job, .signal = signal};
    if (start.w.rows == 0 || icai_flags(cluster) & ICA_FLAG_DEGENERATE_CLUSTER) {
        icai_store_rotation(call, job, local, all.signal.whitener, &start, cluster);
        return;
    }
    icai_mat given = icai_given_start(call, draft, start.w.rows);
    all.signal.masked = job->stats->used < job->stats->rows.total;
    bool few = job->stats->repeated * local->moments->size <
               (double)(LEAST_ROWS_EACH * (start.w.rows + ICAI_SHAPE));
    bool still = few && models == 1;
    icai_amica_task task = {given.values ? given : start.w, models,
                            previous_models(call, cluster, models),
                            still ? 0 : icai_int_or(&call->options->max_iter, ICAI_DEFAULT_LIMIT)};
    icai_amica_result result =
        icai_search_amica(call, &all.signal, task, OWN_SHARE / (double)draft->cluster_count);
    all.fit = result.fit;
    if (still) {
        all.fit.iterations = start.iterations;
        all.fit.converged = start.converged;
    }
    icai_flag(call, cluster, few ? ICA_FLAG_FEW_ROWS : 0);
    all.shares = icai_shares_of(call, all.fit.mixture);
    all.log_volume = log_volume_of(call, &all.signal, draft->variables);
    icai_flag(call, cluster, one_model_fits(&all, result.gain) ? ICA_FLAG_ONE_CLUSTER_FITS : 0);
    if (draft->cluster_count == 1)
        store_likelihood(call, &all);
    if (models > 1) {
        store_models(call, &all);
        return;
    }
    start.w = icai_model_in(all.fit.mixture, 0).w;
    store_model(call, &all, 0, local, &all.signal, start, cluster);
}

ica_status ica_amica(ica_ctx *ctx, const ica_data *data, const ica_model *base, ica_model **out)
{
    return icai_make_refined_rotation(ctx, "amica", choose_method,
                                      (icai_refinement){refine, OWN_SHARE}, data, base, out);
}
