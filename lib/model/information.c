/* The mutual information that a cluster's unmixing removes, with entropies from histograms. */
#include "core/run.h"
#include "linalg/dense.h"
#include "linalg/volume.h"
#include "model/affine.h"
#include "model/cluster_stats.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* Bins of one width would be wasted on an outlier's range. So those of a standardized value v cut
 * each octave of 1 + 2 |v| into equal parts, out to 2,048 deviations; rarer values share the last.
 * A bin is then the leading bits of that number as a float32. */
enum { OCTAVES = 12, MOST_BITS = 5 };

/* A deviation under this share of the column's overall one is rounding. */
constexpr double LEAST_DEVIATION = 1e-12;

/* The sums are the bins of each source, then of each variable. */
typedef struct binning {
    icai_part part;
    icai_frame frame; /* standardizes the columns under the cluster's weights */
    icai_mat map;     /* from those to sources of variance 1 */
    int64_t variables;
    int bits; /* an octave has 2^bits parts */
} binning;

static int64_t bins_of(const binning *job)
{
    return (int64_t)2 * OCTAVES << job->bits;
}

/* Even bins are for positive values, and odd ones for negative. */
static void add_to_bins(const binning *job, const double *values, const double *weights,
                        int64_t rows, double *bins)
{
    constexpr float MOST = (1 << OCTAVES) * (1 - FLT_EPSILON);
    constexpr uint32_t BITS_OF_ONE = 0x3F800000;
    for (int64_t j = 0; j < rows; j++) {
        double size = 1 + 2 * fabs(values[j]);
        float kept = size < MOST ? (float)size : MOST;
        uint32_t bits;
        memcpy(&bits, &kept, sizeof bits);
        bins[2 * ((bits - BITS_OF_ONE) >> (FLT_MANT_DIG - 1 - job->bits)) + (values[j] < 0)] +=
            weights[j];
    }
}

static bool bin_tile(const void *shared, const icai_tile *tile)
{
    const binning *job = shared;
    icai_mat map = job->map;
    double *sources = tile->scratch, *columns = ICAI_COLUMN(sources, map.rows);
    const double *weights = icai_part_weights(&job->part, tile, ICAI_COLUMN(columns, ICAI_PANEL));
    icai_project(tile, map, job->frame, nullptr, columns, sources);
    for (int64_t k = 0; k < map.rows; k++)
        add_to_bins(job, ICAI_COLUMN(sources, k), weights, tile->rows,
                    tile->sums + k * bins_of(job));
    ICAI_EACH_PANEL (panel, tile, 0, job->variables)
        for (int64_t k = panel.first; k < panel.first + panel.count; k++) {
            tile->kernels->center(ICAI_COLUMN(panel.values, k - panel.first), 1,
                                  icai_frame_from(job->frame, k), nullptr, tile->rows, columns);
            add_to_bins(job, columns, weights, tile->rows,
                        tile->sums + (map.rows + k) * bins_of(job));
        }
    return true;
}

/* With Miller and Madow's correction for the unevenness that chance gives a histogram. */
static double entropy_of(const binning *job, icai_mat bins, double rows)
{
    double whole = icai_sum(bins), entropy = -0.5 / rows;
    for (int64_t b = 0; b < bins.cols; b++) {
        double p = bins.values[b] / whole,
               width = ldexp(0.5, (int)(b / 2 >> job->bits) - job->bits);
        if (p > 0)
            entropy += fmin(p, 0.5 / rows) - p * log(p / width);
    }
    return entropy;
}

/* Each source's entropy, then each variable's, all at variance 1. */
static icai_mat entropies_of(icai_call *call, binning job, double rows)
{
    /* A histogram's error is least with a width that falls as the cube root of the rows. */
    job.bits = (int)fmax(0, fmin(MOST_BITS, round(log2(rows) / 3) - 1));
    icai_mat entropies = icai_zeros(call, 1, job.map.rows + job.variables);
    icai_pass pass = {bin_tile,
                      &job,
                      .sums = entropies.cols * bins_of(&job),
                      .scratch = job.map.rows + ICAI_PANEL + icai_rule_scratch(job.part.rule),
                      .work = 2 * job.map.rows * job.map.cols + 100 * entropies.cols +
                              icai_rule_work(job.part.rule),
                      .access = icai_rule_access(job.part.rule)};
    icai_mat bins =
        icai_mat_over(icai_run_pass(call, job.part.rows, &pass), entropies.cols, bins_of(&job));
    for (int64_t k = 0; k < entropies.cols; k++)
        entropies.values[k] = entropy_of(&job, icai_row(bins, k), rows);
    return entropies;
}

/* In the caller's units; 0 for a column that is constant in the cluster. */
static icai_mat column_deviations(icai_call *call, const icai_cluster_stats *stats)
{
    icai_mat own = icai_roots(call, stats->moments->variances);
    for (int64_t i = 0; i < own.cols; i++)
        own.values[i] =
            own.values[i] > LEAST_DEVIATION ? own.values[i] * stats->all->deviations.values[i] : 0;
    return own;
}

static icai_mat source_deviations(icai_call *call, const icai_moments *moments, icai_mat map)
{
    icai_mat covariances = icai_col_range(icai_covariance_with(call, moments, map), 0, map.cols);
    icai_mat deviations = icai_zeros(call, 1, map.rows);
    for (int64_t n = 0; n < map.rows; n++) {
        double variance = icai_dot(icai_row(map, n), icai_row(covariances, n));
        if (!(variance > 0))
            icai_fail(call, ICA_ERR_DATA,
                      "component %" PRId64 " is constant on these rows, so it has no entropy", n);
        deviations.values[n] = sqrt(variance);
    }
    return deviations;
}

typedef struct request {
    const ica_model *model;
    int64_t cluster;
    const ica_data *data;
    double *nats;
} request;

static void reduce(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const ica_model *model = asked->model;
    icai_require(call, icai_check_cluster(call->ctx, model, asked->cluster));
    if (!asked->nats)
        icai_fail(call, ICA_ERR_ARGUMENT, "nats is NULL");
    const icai_cluster *cluster = &model->clusters[asked->cluster];
    icai_require_columns(call, model, asked->data, model->kind == ICAI_RESIDUAL);
    icai_rows rows = icai_rows_of_data(call, asked->data, model->criteria > 0);
    icai_cluster_stats stats = icai_stats_in_cluster(call, model, asked->cluster, rows);

    icai_mat unmixing = icai_source_map(call, model, cluster).matrix;
    int64_t n = unmixing.rows, varying = 0;
    icai_mat columns = column_deviations(call, &stats), scale = icai_reciprocals(call, columns);
    icai_mat sources = source_deviations(call, stats.moments, stats.map);
    binning job = {stats.part,
                   {stats.moments->mean.values, scale.values},
                   icai_scale_rows_cols(call, icai_reciprocals(call, sources), unmixing,
                                        icai_col_range(columns, 0, unmixing.cols)),
                   .variables = model->variables};
    icai_mat entropies = entropies_of(call, job, stats.all->effective * stats.moments->size);
    double of_columns = 0;
    for (int64_t i = 0; i < model->variables; i++)
        if (columns.values[i] > 0) {
            of_columns += entropies.values[n + i];
            varying++;
        }
    icai_mat patterns = icai_scale_rows_cols(call, sources, icai_transposed(cluster->mixing),
                                             icai_col_range(scale, 0, model->variables));
    *asked->nats = of_columns * (double)n / (double)icai_max(varying, 1) -
                   icai_sum(icai_col_range(entropies, 0, n)) - icai_log_volume(call, patterns);
}

ica_status ica_mutual_information_reduction(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                                            const ica_data *data, double *nats)
{
    return icai_run(ctx, "mutual_information_reduction", ICAI_COLLECTIVE, reduce,
                    &(request){model, cluster, data, nats});
}
