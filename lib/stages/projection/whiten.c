#include "stages/projection/whiten.h"

#include "core/progress.h"
#include "stages/hebb.h"
#include "stages/projection/evidence.h"
#include "stages/projection/truncated.h"
#include "stages/rank.h"

#include <math.h>

/* Half the limit of stability. 0.17 takes three times the steps, and 0.9 a little over half. */
constexpr double OJA_STEP = 0.5;

/* The largest variance is 1, so this is 45 roundings. */
constexpr double LEAST_OUTPUT_VARIANCE = 1e-14;

typedef struct oja_step {
    icai_mat update;
    icai_mat whitener; /* of the outputs */
    double variance;   /* theirs, in all */
    double residual;
} oja_step;

/* Averaged over the rows, Oja's update y (v' - y'W) is WS - WSW'W, and needs no more passes. It is
 * judged beside each output's own variance, or a weak output would seem settled wherever it was. */
static oja_step step_of_oja(icai_call *call, const icai_moments *v, icai_mat w)
{
    icai_mat ws = icai_covariance_with(call, v, w), covariance = icai_product_t(call, ws, w);
    icai_eigen outputs = icai_eigen_of(call, covariance);
    oja_step step = {icai_plus(call, ws, -1, icai_product(call, covariance, w)),
                     icai_principal_whitener(
                         call, outputs, icai_count_above(outputs.values, LEAST_OUTPUT_VARIANCE)),
                     icai_sum(outputs.values), 1};
    if (step.whitener.rows == w.rows)
        step.residual = icai_largest_magnitude(icai_product(
            call, icai_transposed(step.whitener), icai_product(call, step.whitener, step.update)));
    return step;
}

/* Oja's rule finds the principal subspace, but not its axes; whitening its outputs gives those. */
static icai_mat whiten_by_oja(icai_call *call, icai_column_stats *stats, icai_mat sizes,
                              int64_t count, ica_model *draft)
{
    const icai_options *options = call->options;
    icai_moments v = icai_rescaled(call, &stats->standardized, sizes);
    icai_mat w = icai_orthonormal(call, icai_random_matrix(call, count, sizes.cols));
    int64_t iteration = 0, limit = options->oja_max_iter.integer;
    double tolerance = options->oja_tol.real;
    if (options->online.integer) {
        icai_require_square(call, sizes.cols);
        icai_signal signal =
            icai_signal_of(icai_all_rows(stats).part, v.mean,
                           icai_scale_rows_cols(call, ICAI_NONE, stats->scale, sizes),
                           icai_identity(call, sizes.cols), stats->effective);
        iteration = limit = icai_learn_online(call, &signal, ICAI_LINEAR, limit, w);
        tolerance = ICAI_ONLINE_TOLERANCE;
    }
    icai_begin_run(call, 0.1);
    oja_step step;
    for (;; iteration++) {
        icai_mark mark = icai_here(call);
        step = step_of_oja(call, &v, w);
        icai_report(call, iteration, -step.variance, step.residual, tolerance);
        if (step.residual < tolerance || iteration == limit)
            break;
        icai_add(w, OJA_STEP, step.update);
        icai_rewind(call, mark);
    }
    draft->clusters->iterations = icai_scalar(call, (double)iteration);
    draft->clusters->residual = icai_scalar(call, step.residual);
    draft->projection_converged = icai_scalar(call, step.residual < tolerance);
    icai_flag(call, draft->clusters, step.residual < tolerance ? 0 : ICA_FLAG_NOT_CONVERGED);
    return icai_scale_rows_cols(call, ICAI_NONE, icai_product(call, step.whitener, w), sizes);
}

/* Turns white components so that their covariance with the variables is symmetric. */
static icai_mat nearest_to_variables(icai_call *call, const icai_column_stats *stats,
                                     icai_mat sizes, icai_mat map)
{
    icai_mat covariances = icai_scale_rows_cols(
        call, ICAI_NONE, icai_covariance_with(call, &stats->standardized, map), sizes);
    return icai_product(call, icai_transposed(icai_orthonormal(call, covariances)), map);
}

/* Sets `zca` if the outputs stand for the variables, in their order. */
static icai_mat full_whitener(icai_call *call, icai_column_stats *stats, ica_model *draft,
                              bool *zca)
{
    const icai_setting *method = &call->options->whitening;
    icai_mat sizes = icai_relative_sizes(call, stats, draft->scale);
    icai_eigen spectrum = icai_spectrum_of_x(call, stats);
    int64_t rank = spectrum.values.cols, count = icai_components_within(call, rank, rank);
    icai_eigen axes = icai_principal_axes(call, spectrum, sizes, count);
    if (icai_order_is_by_variances(call->options))
        count = icai_order_by_variances(call, stats, axes.values, draft);

    icai_mat map = icai_row_range(axes.vectors, 0, count);
    *zca = icai_is(method, "zca") && count == stats->variables &&
           !icai_is(&call->options->components, "stable");
    if (*zca)
        map = nearest_to_variables(call, stats, sizes, map);
    /* Oja's rule is stable for steps under 1 once the largest variance is 1. */
    if (icai_is(method, "oja") && count > 0)
        map = whiten_by_oja(call, stats, icai_scaled(call, sizes, 1 / sqrt(axes.values.values[0])),
                            count, draft);
    draft->rank = icai_scalar(call, (double)rank);
    return map;
}

ica_model *icai_draft_whitening(icai_call *call, icai_column_stats *stats)
{
    icai_mat map = icai_truncated_whitener(call, stats);
    ica_model *draft = icai_new_draft(call, stats, "whiten", 1, icai_units(call, stats, false));
    bool zca = false;
    if (!map.values)
        map = full_whitener(call, stats, draft, &zca);
    icai_local all = icai_all_rows(stats);
    icai_store_components(call, draft, draft->clusters, &all, icai_whitened(call, &all, map, 0),
                          zca ? ICAI_WHITE_IN_ORDER : ICAI_WHITE);
    icai_flag_shortfall(call, draft->clusters);
    icai_flag(call, draft->clusters,
              stats->used < ICAI_LEAST_ROWS_PER_COLUMN * map.rows ? ICA_FLAG_FEW_ROWS : 0);
    return draft;
}

static ica_model *draft_whitening(icai_call *call, const void *data)
{
    icai_rows rows = icai_rows_of_data(call, data, false);
    icai_detail detail = icai_detail_for_whitening(call, &rows);
    return icai_draft_whitening(call,
                                icai_screened_stats(call, rows, detail, ICAI_SOURCES, nullptr));
}

ica_status ica_whiten(ica_ctx *ctx, const ica_data *data, ica_model **out)
{
    return icai_run_stage(ctx, "whiten", draft_whitening, data, out);
}
