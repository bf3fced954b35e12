/* The table that gives a cluster's components their meaning. */
#include "core/run.h"
#include "core/view.h"
#include "linalg/dense.h"
#include "model/affine.h"
#include "model/cluster_stats.h"

#include <math.h>

/* A variance under this share of the column's overall one is rounding. */
constexpr double LEAST_VARIANCE = 1e-24;

typedef struct ranging {
    icai_part part;
    int64_t width;
} ranging;

/* The greatest and minus the least of each column, over the rows that the cluster has most of. */
static bool range_tile(const void *shared, const icai_tile *tile)
{
    const ranging *job = shared;
    const icai_rule *rule = job->part.rule;
    double *belongs = tile->scratch;
    const double *u =
        rule ? icai_memberships_of(rule, tile, ICAI_COLUMN(belongs, 1)).memberships : nullptr;
    for (int64_t j = 0; j < tile->count; j++) {
        int64_t best = 0;
        for (int64_t c = 1; rule && c < rule->clusters; c++)
            best = ICAI_COLUMN(u, c)[j] > ICAI_COLUMN(u, best)[j] ? c : best;
        belongs[j] = best == job->part.cluster && tile->weights[j] > 0;
    }
    ICAI_EACH_PANEL (panel, tile, 0, job->width)
        for (int64_t col = 0; col < panel.count; col++)
            icai_widen_range(ICAI_COLUMN(panel.values, col), belongs, 1, tile->count,
                             tile->maxima + 2 * (panel.first + col));
    return true;
}

static icai_mat constant_columns(icai_call *call, icai_part part)
{
    ranging job = {part, icai_width(part.rows)};
    const double *maxima =
        icai_run_pass(call, part.rows,
                      &(icai_pass){range_tile, &job, .maxima = 2 * job.width,
                                   .scratch = 1 + icai_rule_scratch(part.rule),
                                   .work = 32 * job.width + icai_rule_work(part.rule),
                                   .access = icai_rule_access(part.rule)});
    icai_mat constant = icai_zeros(call, job.width, 1);
    for (int64_t col = 0; col < job.width; col++)
        constant.values[col] = maxima[2 * col + 1] <= -maxima[2 * col];
    return constant;
}

static icai_mat correlation_table(icai_call *call, const icai_moments *moments, icai_mat map)
{
    icai_mat covariances = icai_covariance_with(call, moments, map);
    icai_mat table = icai_zeros(call, covariances.cols, map.rows);
    for (int64_t n = 0; n < map.rows; n++) {
        double own =
            icai_dot(icai_row(map, n), icai_col_range(icai_row(covariances, n), 0, map.cols));
        for (int64_t col = 0; own > 0 && col < table.rows; col++) {
            double variance = ICAI_AT(moments->variances, 0, col);
            if (variance > LEAST_VARIANCE)
                ICAI_AT(table, col, n) =
                    fmax(-1, fmin(1, ICAI_AT(covariances, n, col) / sqrt(own * variance)));
        }
    }
    return table;
}

typedef struct request {
    const ica_model *model;
    int64_t cluster;
    const ica_data *data;
    const ica_matrix *correlations;
    const ica_matrix *constant;
} request;

static void correlate(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    ica_ctx *ctx = call->ctx;
    icai_require(call, icai_check_cluster(ctx, asked->model, asked->cluster));
    const icai_cluster *cluster = &asked->model->clusters[asked->cluster];
    icai_require_columns(call, asked->model, asked->data, asked->model->kind == ICAI_RESIDUAL);
    icai_rows rows = icai_rows_of_data(call, asked->data, true);
    icai_require(call, icai_check_output(ctx, "correlations", asked->correlations,
                                         icai_width(&rows), cluster->unmixing.rows));
    if (asked->constant)
        icai_require(call,
                     icai_check_output(ctx, "constant", asked->constant, icai_width(&rows), 1));

    icai_cluster_stats stats = icai_stats_in_cluster(call, asked->model, asked->cluster, rows);
    icai_mat table = correlation_table(call, stats.moments, stats.map);
    /* Every rank takes part, whether or not its caller wants the dashes. */
    if (asked->constant || call->ranks.size > 1) {
        icai_mat constant = constant_columns(call, stats.part);
        if (asked->constant)
            icai_require(call, icai_copy_out(ctx, "constant", constant, asked->constant));
    }
    icai_require(call, icai_copy_out(ctx, "correlations", table, asked->correlations));
}

ica_status ica_correlations(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                            const ica_data *data, const ica_matrix *correlations,
                            const ica_matrix *constant)
{
    return icai_run(ctx, "correlations", ICAI_COLLECTIVE, correlate,
                    &(request){model, cluster, data, correlations, constant});
}
