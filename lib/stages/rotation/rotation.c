#include "stages/rotation/rotation.h"

#include "model/affine.h"
#include "model/outliers.h"
#include "stages/previous.h"
#include "stages/projection/regression.h"
#include "stages/projection/truncated.h"
#include "stages/projection/whiten.h"
#include "stages/rank.h"
#include "stages/rotation/consensus.h"
#include "stages/rotation/diagnosis.h"
#include "stages/rotation/dropouts.h"
#include "stages/rotation/finish.h"
#include "stages/rotation/influence.h"
#include "stages/rotation/pops.h"
#include "stages/rotation/pursuit.h"
#include "stages/rotation/search.h"
#include "stages/rotation/stable_order.h"

/* With unit rows, a singular value this small is within a few thousand roundings of 0. */
constexpr double SINGULAR = 1e-12;

/* In deviations. Past the first, what is left of a pop can still hold an output among 0/1 sources.
 * But it also takes the peaks of rare ones, which the second leaves. */
static const double POP_REACHES[] = {4, 8};

typedef struct request {
    icai_method (*choose)(const icai_options *);
    const ica_data *data;
    const ica_model *base;
    icai_refinement refinement;
} request;

icai_mat icai_given_start(icai_call *call, const ica_model *base, int64_t components)
{
    const icai_setting *setting = &call->options->initial_rotation;
    bool refining =
        strcmp(base->projection, ICAI_IMPORTED) == 0 && call->options->restarts.integer == 1;
    if (!setting->matrix.data)
        return refining ? icai_identity(call, components) : ICAI_NONE;
    icai_mat start = icai_given(call, "initial_rotation", setting, components, components);
    icai_mat sizes = icai_svd_of(call, icai_unit_rows(call, start)).values;
    if (icai_count_above(sizes, SINGULAR) < components)
        icai_fail(call, ICA_ERR_OPTION, "initial_rotation is singular");
    return start;
}

static double cluster_share(const icai_rotating *job)
{
    return (1 - job->refinement.share) / (double)job->draft->cluster_count;
}

static double observations_of(const icai_rotating *job, const icai_signal *signal)
{
    return job->stats->observations * (signal->effective / job->stats->effective);
}

icai_solution icai_solve_cluster(icai_call *call, const icai_rotating *job,
                                 const icai_cluster *cluster, icai_signal signal)
{
    int64_t components = signal.whitener.rows;
    if (components == 0) {
        icai_mat empty = icai_zeros(call, 1, 0);
        return (icai_solution){icai_zeros(call, 0, 0), .converged = true, .outputs.logcosh = empty,
                               .outputs.fourth = empty, .gaussian_like = empty};
    }
    double share = cluster_share(job);
    double observations = observations_of(job, &signal);
    if (icai_flags(cluster) & ICA_FLAG_DEGENERATE_CLUSTER) {
        icai_solution still = icai_solve_signal(
            call, &job->method, signal, icai_identity(call, components), 0, share, observations);
        still.converged = true;
        return still;
    }
    icai_mat start = icai_given_start(call, job->draft, components);
    if (!start.values && call->options->restarts.integer == 1 && components == cluster->mixing.cols)
        start = icai_previous_rotation(call, signal.part.cluster, cluster);
    return icai_solve_signal(call, &job->method, signal, start,
                             icai_int_or(&call->options->max_iter, job->method.limit), share,
                             observations);
}

/* Whether too few rows have left their mark on the projection itself. A square whitening has none,
 * since it is made white again on the rotation's rows. */
static bool projection_had_few_rows(const ica_model *draft, const icai_cluster *cluster)
{
    if (!draft->rows.values || !draft->rank.values ||
        (draft->criteria == 0 && cluster->unmixing.rows == draft->variables))
        return false;
    return *draft->rows.values <
           ICAI_LEAST_ROWS_PER_COLUMN * (*draft->rank.values + (double)draft->criteria);
}

/* What an earlier rotation said of its own components no longer holds. */
static void forget_rotation(icai_call *call, const ica_model *draft, icai_cluster *cluster)
{
    uint32_t stale = ICA_FLAG_GAUSSIAN | ICA_FLAG_UNSUITED_NONLINEARITY;
    if (!projection_had_few_rows(draft, cluster))
        stale |= ICA_FLAG_FEW_ROWS;
    if (!draft->projection_converged.values || *draft->projection_converged.values != 0)
        stale |= ICA_FLAG_NOT_CONVERGED;
    cluster->flags = icai_scalar(call, icai_flags(cluster) & ~stale);
    cluster->unknown = (icai_unknown_arrays){};
    cluster->densities = cluster->share = cluster->log_determinant = ICAI_NONE;
    cluster->pursuit_range = cluster->pursuit_coefficients = ICAI_NONE;
}

icai_signal icai_signal_to_rotate(icai_call *call, const icai_rotating *job,
                                  const icai_local *local, icai_cluster *cluster)
{
    icai_mat unmixing = icai_source_map(call, job->draft, cluster).matrix;
    icai_mat scale = icai_col_range(local->scale, 0, unmixing.cols);
    icai_mat whitener = icai_scale_rows_cols(
        call, ICAI_NONE, unmixing, icai_col_range(job->stats->deviations, 0, unmixing.cols));
    if (job->base)
        whitener = icai_whitened(call, local, whitener, 0);
    forget_rotation(call, job->draft, cluster);
    icai_flag(call, cluster, whitener.rows < unmixing.rows ? ICA_FLAG_FEWER_COMPONENTS : 0);

    double rows = job->stats->effective * local->moments->size;
    return icai_signal_of(local->part, local->moments->mean, scale, whitener, rows);
}

icai_arrangement icai_store_rotation(icai_call *call, const icai_rotating *job,
                                     const icai_local *local, icai_mat whitener,
                                     const icai_solution *solution, icai_cluster *cluster)
{
    icai_mat scale = icai_col_range(local->scale, 0, whitener.cols);
    icai_mat w = icai_unit_rows(call, solution->w);
    icai_arrangement sorted =
        icai_store_components(call, job->draft, cluster, local, icai_product(call, w, whitener),
                              job->method.orthogonal ? ICAI_WHITE : ICAI_CORRELATED);
    cluster->whitening = icai_col_range(icai_scale_rows_cols(call, ICAI_NONE, whitener, scale), 0,
                                        job->draft->variables);
    cluster->rotation = icai_scale_rows_cols(
        call, sorted.signs, icai_rows_in_order(call, w, sorted.order, w.rows), ICAI_NONE);
    cluster->size = icai_scalar(call, job->stats->weight * local->moments->size);
    icai_store_diagnosis(call, solution, sorted.order, job->stats, local->moments->size, cluster);
    icai_signal stored = icai_signal_of(local->part, local->moments->mean, scale,
                                        icai_product(call, cluster->rotation, whitener),
                                        job->stats->effective * local->moments->size);
    icai_finish_rotation(call, &job->method, solution, &stored, observations_of(job, &stored),
                         sorted, cluster);
    job->stats->suspicious |= icai_hints_at_faults(solution);
    if (icai_has_pursuit(job->draft, cluster))
        icai_fit_pursuit(call, local, call->options->degree.integer, cluster);
    return sorted;
}

static icai_structure structure_of(const ica_model *base)
{
    return base && (base->cluster_count > 1 || base->criteria > 0) ? ICAI_GROUPS : ICAI_SOURCES;
}

static icai_detail detail_for(icai_call *call, const icai_rows *rows, const ica_model *base)
{
    if (!base)
        return icai_detail_for_whitening(call, rows);
    return base->cluster_count > 1
               ? ICAI_VARIANCES
               : icai_detail_for_products(base->clusters->unmixing.rows + base->criteria,
                                          icai_width(rows));
}

static void draft_base(icai_call *call, icai_rotating *job)
{
    job->draft = job->base ? icai_redraft(call, job->base) : icai_draft_whitening(call, job->stats);
    job->draft->log_likelihood = job->draft->rejected_rows = job->draft->rejection_threshold =
        ICAI_NONE;
    if (icai_predicts(job->draft))
        job->draft->kind = call->options->degree.integer > 1 ? ICAI_PURSUIT : ICAI_REGRESSION;
}

icai_rotating icai_begin_rotation(icai_call *call, icai_method method, const ica_data *data,
                                  const ica_model *base)
{
    icai_rotating job = {method, .base = base};
    if (base)
        icai_require_columns(call, base, data, base->kind == ICAI_RESIDUAL);
    bool with_criteria = base && base->criteria > 0 && data->table.y.cols > 0;
    if (call->options->degree.integer > 1 && !(with_criteria && icai_predicts(base)))
        icai_fail(
            call, ICA_ERR_OPTION,
            "option degree above 1 needs data with criteria, and a base from rpca or local_rpca");
    icai_rows rows = icai_rows_of_data(call, data, with_criteria);
    job.stats = icai_screened_stats(call, rows, detail_for(call, &rows, base), structure_of(base),
                                    base ? icai_fence_of(call, base) : nullptr);
    draft_base(call, &job);
    return job;
}

/* Returns new statistics if it leaves rows out. `seen` is set if some output has a pop's shape. */
static icai_column_stats *weigh_pops(icai_call *call, const icai_rotating *job, bool *seen)
{
    icai_column_stats *stats = job->stats;
    const icai_cluster *cluster = job->draft->clusters;
    icai_outsiders doubtful = {};
    for (int64_t i = 0; i < ICAI_LENGTH(POP_REACHES) && (i == 0 || *seen); i++) {
        icai_pops pops = icai_find_pops(call, cluster, stats, POP_REACHES[i]);
        if (!pops.rest)
            continue;
        *seen = true;
        icai_influence influence =
            icai_influence_of_distant_rows(call, &job->method, cluster, stats, pops.rest);
        if (influence > ICAI_AMONG_NOISE && !pops.scattered)
            return icai_set_aside(call, stats, pops.rows, true);
        doubtful =
            influence != ICAI_UNMOVED || (pops.remote && !pops.scattered) ? pops.rows : doubtful;
    }
    return doubtful.fence ? icai_set_aside(call, stats, doubtful, false) : stats;
}

/* Solving without the distant rows settles what their shape left in doubt. Returns new statistics
 * if it leaves rows out: only a pop is plain enough for that. */
static icai_column_stats *weigh_kept_rows(icai_call *call, const icai_rotating *job)
{
    const icai_cluster *cluster = job->draft->clusters;
    bool popped = false;
    icai_column_stats *stats = weigh_pops(call, job, &popped);
    if (stats != job->stats || !stats->distant.fence ||
        (icai_flags(cluster) & ICA_FLAG_NOT_CONVERGED))
        return stats;
    icai_mark mark = icai_here(call);
    icai_influence influence = icai_influence_of_distant_rows(
        call, &job->method, cluster, stats, icai_stats_inside(call, stats, stats->distant.fence));
    icai_rewind(call, mark);
    if (influence <= ICAI_AMONG_NOISE && !popped)
        stats->dominant = (icai_suspects){};
    if (influence == ICAI_MOVED && !stats->dominant.stretches.values)
        icai_set_aside(call, stats, stats->distant, false);
    return stats;
}

bool icai_restart_without_faults(icai_call *call, icai_rotating *job)
{
    /* Clusters and regressions stay as they are, so the rows that they used stay too. */
    icai_column_stats *before = job->stats;
    if (structure_of(job->base) != ICAI_SOURCES)
        return false;
    bool single = job->draft->cluster_count == 1;
    if (before->suspicious)
        job->stats = icai_reexamine(call, before, ICAI_SOURCES, true);
    if (job->stats == before && single && before->suspicious)
        job->stats = weigh_kept_rows(call, job);
    if (job->stats == before && single) {
        icai_outsiders still = icai_find_dropouts(call, job->draft->clusters, before);
        job->stats = still.fence ? icai_set_aside(call, before, still, true) : before;
    }
    if (job->stats == before)
        return false;
    draft_base(call, job);
    return true;
}

ica_model *icai_end_rotation(icai_call *call, const icai_rotating *job)
{
    icai_column_stats *stats = job->stats;
    ica_model *draft = job->draft;
    if (stats->suspicious)
        icai_reexamine(call, stats, structure_of(job->base), false);
    draft->rotation = call->progress.stage;
    draft->release = ica_version();
    icai_record_settings(call, draft, draft->rotation);
    draft->unknown = (icai_unknown_arrays){};
    draft->metadata_count = 0;
    draft->r2 = ICAI_NONE;
    if (draft->kind == ICAI_PURSUIT)
        draft->held_out_r2 = ICAI_NONE;
    icai_store_row_counts(call, draft, stats);
    if (icai_predicts(draft) && stats->criteria > 0)
        icai_store_r2(call, draft, stats);
    return draft;
}

/* A choice of the order, or a consensus, narrows the signal. */
static icai_solution solve_as_asked(icai_call *call, const icai_rotating *job,
                                    const icai_cluster *cluster, icai_signal *signal)
{
    if (signal->whitener.rows == 0 || icai_flags(cluster) & ICA_FLAG_DEGENERATE_CLUSTER)
        return icai_solve_cluster(call, job, cluster, *signal);
    double observations = observations_of(job, signal), share = cluster_share(job);
    if (icai_is(&call->options->components, "stable") &&
        strcmp(job->draft->projection, "whiten") == 0) {
        share /= 2;
        icai_narrow_to_stable_order(call, &job->method, signal, observations, share, job->draft);
    }
    return call->options->consensus.integer
               ? icai_solve_by_consensus(call, &job->method, signal, observations, share)
               : icai_solve_cluster(call, job, cluster, *signal);
}

static void rotate_clusters(icai_call *call, icai_rotating *job)
{
    icai_column_stats *stats = job->stats;
    const icai_rule *rule = icai_rule_of(call, job->draft, stats->criteria > 0);
    const icai_moments *moments = icai_moments_by_rule(call, stats, rule);
    for (int64_t c = 0, count = job->draft->cluster_count; c < count; c++) {
        call->progress.cluster = c;
        icai_cluster *cluster = &job->draft->clusters[c];
        icai_local local = {{&stats->rows, rule, c}, &moments[c], stats->scale};
        icai_signal signal = icai_signal_to_rotate(call, job, &local, cluster);
        icai_solution solution = solve_as_asked(call, job, cluster, &signal);
        if (job->refinement.run)
            job->refinement.run(call, job, &local, signal, solution);
        else
            icai_store_rotation(call, job, &local, signal.whitener, &solution, cluster);
    }
}

static ica_model *draft_rotation(icai_call *call, const void *arguments)
{
    const request *asked = arguments;
    icai_rotating job =
        icai_begin_rotation(call, asked->choose(call->options), asked->data, asked->base);
    job.refinement = asked->refinement;
    do
        rotate_clusters(call, &job);
    while (icai_restart_without_faults(call, &job));
    return icai_end_rotation(call, &job);
}

ica_status icai_make_rotation(ica_ctx *ctx, const char *name,
                              icai_method (*choose)(const icai_options *), const ica_data *data,
                              const ica_model *base, ica_model **out)
{
    return icai_make_refined_rotation(ctx, name, choose, (icai_refinement){}, data, base, out);
}

ica_status icai_make_refined_rotation(ica_ctx *ctx, const char *name,
                                      icai_method (*choose)(const icai_options *),
                                      icai_refinement refinement, const ica_data *data,
                                      const ica_model *base, ica_model **out)
{
    return icai_run_stage(ctx, name, draft_rotation, &(request){choose, data, base, refinement},
                          out);
}
