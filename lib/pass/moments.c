#include "pass/moments.h"

#include "linalg/dense.h"

#include <inttypes.h>
#include <math.h>

/* A cluster this light is empty. The bound keeps 1 / weight 100 decades from overflow. */
constexpr double LEAST_WEIGHT = 1e-200;

void icai_require_square(icai_call *call, int64_t side)
{
    if (side > ICAI_LARGEST_SQUARE)
        icai_fail(call, ICA_ERR_DATA,
                  "this needs a square matrix of side %" PRId64 ", and the limit is %" PRId64
                  "; first reduce the columns by whitening, with components set to a small whole "
                  "number, and standardize=on if their units differ",
                  side, ICAI_LARGEST_SQUARE);
}

icai_mat icai_covariance_with(icai_call *call, const icai_moments *moments, icai_mat map)
{
    if (map.rows == 0)
        return icai_zeros(call, 0, moments->mean.cols);
    if (moments->implicit)
        return icai_implicit_product(call, moments->implicit, map);
    if (moments->root.values)
        return icai_product(call,
                            icai_product_t(call, map, icai_col_range(moments->root, 0, map.cols)),
                            moments->root);
    return icai_product(call, map, icai_row_range(moments->covariance, 0, map.cols));
}

icai_mat icai_variances_of(icai_call *call, const icai_moments *moments, icai_mat map)
{
    icai_mat covariances = icai_covariance_with(call, moments, map),
             variances = icai_zeros(call, 1, map.rows);
    for (int64_t k = 0; k < map.rows; k++)
        variances.values[k] = fmax(0, icai_dot(icai_row(covariances, k), icai_row(map, k)));
    return variances;
}

icai_moments icai_rescaled(icai_call *call, const icai_moments *moments, icai_mat factors)
{
    icai_moments result = *moments;
    result.variances = icai_scale_rows_cols(call, ICAI_NONE, moments->variances, factors);
    icai_assign_scaled(result.variances, ICAI_NONE, result.variances, factors);
    if (moments->covariance.values)
        result.covariance = icai_scale_rows_cols(call, factors, moments->covariance, factors);
    if (moments->root.values)
        result.root = icai_scale_rows_cols(call, ICAI_NONE, moments->root, factors);
    return result;
}

/* The weight comes last in both layouts. */
int64_t icai_moment_sums(int64_t width, bool covariance)
{
    return covariance ? (width + 1) * (width + 1) : width * ICAI_POWERS + 1;
}

static void add_powers(const icai_tile *tile, icai_panel panel, int64_t width, icai_frame frame,
                       const double *weights, double *sums)
{
    tile->kernels->powers(panel.values, panel.count, icai_frame_from(frame, panel.first), weights,
                          tile->rows, false, (icai_power_sums *)sums + panel.first);
    if (panel.first == 0)
        sums[width * ICAI_POWERS] += tile->kernels->total(weights, tile->rows);
}

void icai_add_moments(const icai_tile *tile, const double *values, int64_t width, icai_frame frame,
                      const double *weights, bool covariance, double *scratch, double *sums)
{
    const icai_kernels *kernels = tile->kernels;
    if (!covariance) {
        add_powers(tile, (icai_panel){0, width, values}, width, frame, weights, sums);
        return;
    }
    /* The Gram matrix of (r, 1), each row times the root of its weight, holds all three moments. */
    double *roots = ICAI_COLUMN(scratch, width);
    kernels->roots(weights, tile->rows, roots);
    kernels->center(values, width, frame, roots, tile->rows, scratch);
    kernels->gram(scratch, width + 1, tile->rows, sums, tile->ahead);
}

icai_moments icai_moments_from(icai_call *call, const double *sums, icai_mat center, icai_mat scale,
                               bool covariance, double whole_weight)
{
    int64_t width = center.cols, stride = width + 1;
    const icai_power_sums *powers = (const icai_power_sums *)sums;
    double weight = sums[icai_moment_sums(width, covariance) - 1];
    double unit = weight > LEAST_WEIGHT ? 1 / weight : 0,
           share = unit > 0 ? weight / whole_weight : 0;
    icai_moments moments = {share, share, icai_copy(call, center), icai_zeros(call, 1, width),
                            .covariance = covariance ? icai_zeros(call, width, width) : ICAI_NONE};
    icai_mat offset = icai_zeros(call, 1, width);
    for (int64_t i = 0; i < width; i++) {
        double shift = offset.values[i] =
            unit * (covariance ? sums[width * stride + i] : powers[i].first);
        double variance =
            unit * (covariance ? sums[i * stride + i] : powers[i].second) - shift * shift;
        moments.variances.values[i] = variance < 0 ? 0 : variance;
        if (ICAI_AT(scale, 0, i) != 0)
            moments.mean.values[i] += shift / ICAI_AT(scale, 0, i);
        for (int64_t j = 0; covariance && j < i; j++)
            ICAI_AT(moments.covariance, i, j) =
                unit * sums[i * stride + j] - shift * offset.values[j];
    }
    icai_mirror_lower(moments.covariance);
    icai_assign(icai_diagonal(moments.covariance), moments.variances);
    return moments;
}

typedef struct cluster_sums {
    double weight;
    double entropy;
    icai_power_sums
        sizes[]; /* of the memberships; then each cluster's moments, then the gate's sums */
} cluster_sums;

typedef struct measuring {
    const icai_moment_spec *spec;
    const icai_partition *partition;
    int64_t clusters;
    int64_t sums_each;
    icai_mat centers;
} measuring;

/* Where cluster c's moments begin among the sums. The gate's follow the last. */
static int64_t moments_at(const measuring *job, int64_t c)
{
    return (int64_t)(sizeof(cluster_sums) / sizeof(double)) + job->clusters * ICAI_POWERS +
           c * job->sums_each;
}

static icai_memberships memberships_of(const measuring *job, const icai_tile *tile, double *scratch)
{
    const icai_partition *partition = job->partition;
    if (!partition->given.values)
        return icai_memberships_of(partition->rule, tile, scratch);
    icai_memberships tile_u = {scratch, ICAI_COLUMN(scratch, job->clusters), 0};
    if (partition->rule)
        tile_u = icai_memberships_of(partition->rule, tile, scratch);
    for (int64_t c = 0; c < job->clusters; c++) {
        double *u = ICAI_COLUMN(tile_u.memberships, c);
        for (int64_t j = 0; j < tile->rows; j++) {
            double given = j < tile->count ? ICAI_AT(partition->given, tile->first + j, c) : 0;
            u[j] = partition->rule ? given + partition->step_length * (u[j] - given) : given;
        }
    }
    tile_u.entropy = tile->kernels->weigh(tile_u.memberships, job->clusters, job->spec->fuzzifier,
                                          tile->weights, tile->rows, tile_u.weights);
    return tile_u;
}

/* Room for a packed tile, and for the same centred. */
static int64_t covariance_scratch(const icai_moment_spec *spec)
{
    return spec->covariance ? 2 * (spec->scale.cols + 1) : 0;
}

static icai_frame frame_of(const measuring *job, int64_t c)
{
    return (icai_frame){icai_row(job->centers, c).values, job->spec->scale.values};
}

static void add_variances(const measuring *job, const icai_tile *tile, const double *weights)
{
    int64_t width = job->spec->scale.cols;
    ICAI_EACH_PANEL (panel, tile, 0, width)
        for (int64_t c = 0; c < job->clusters; c++)
            add_powers(tile, panel, width, frame_of(job, c), ICAI_COLUMN(weights, c),
                       tile->sums + moments_at(job, c));
}

static void add_covariances(const measuring *job, const icai_tile *tile, double *weights)
{
    int64_t width = job->spec->scale.cols;
    for (int64_t c = 0; c < job->clusters; c++) {
        /* Once clusters have parted, most rows weigh nothing in each. */
        icai_tile own = *tile;
        own.weights = ICAI_COLUMN(weights, c);
        icai_pack_tile(&own, width, ICAI_COLUMN(tile->scratch, width + 1));
        icai_add_moments(&own, own.values, width, frame_of(job, c), own.weights, true,
                         tile->scratch, tile->sums + moments_at(job, c));
    }
}

static bool measure_tile(const void *shared, const icai_tile *tile)
{
    const measuring *job = shared;
    const icai_moment_spec *spec = job->spec;
    icai_memberships tile_u =
        memberships_of(job, tile, ICAI_COLUMN(tile->scratch, covariance_scratch(spec)));
    cluster_sums *sums = (cluster_sums *)tile->sums;
    sums->weight += tile->kernels->total(tile->weights, tile->rows);
    sums->entropy += tile_u.entropy;
    if (spec->fuzzifier > 1)
        tile->kernels->powers(tile_u.memberships, job->clusters, (icai_frame){}, tile->weights,
                              tile->rows, false, sums->sizes);
    icai_mat gate = job->partition->gate;
    if (gate.values)
        icai_add_gate_sums(tile, gate, (icai_frame){spec->center.values, spec->scale.values},
                           tile_u.memberships, ICAI_COLUMN(tile_u.weights, job->clusters),
                           tile->sums + moments_at(job, job->clusters));
    if (spec->covariance)
        add_covariances(job, tile, tile_u.weights);
    else
        add_variances(job, tile, tile_u.weights);
    ica_matrix record = icai_view_of(job->partition->record);
    return !record.data ||
           tile->kernels->store(tile_u.memberships, &record, tile->first, tile->count);
}

static icai_mat centers_for(icai_call *call, const icai_moment_spec *spec, const icai_rule *rule,
                            int64_t clusters)
{
    icai_mat centers = icai_zeros(call, clusters, spec->center.cols);
    for (int64_t c = 0; c < clusters; c++) {
        icai_assign(icai_row(centers, c), spec->center);
        for (int64_t i = 0; rule && i < rule->scale.cols; i++)
            if (ICAI_AT(rule->scale, 0, i) != 0)
                ICAI_AT(centers, c, i) = ICAI_AT(rule->costs[c].center, 0, i);
    }
    return centers;
}

icai_clusters icai_measure_clusters(icai_call *call, icai_rows *rows, const icai_moment_spec *spec,
                                    const icai_partition *partition)
{
    const icai_rule *rule = partition->rule;
    int64_t count = rule ? rule->clusters : partition->given.cols, width = spec->scale.cols;
    icai_require_square(call, spec->covariance ? width : 0);
    measuring job = {spec, partition, count, icai_moment_sums(width, spec->covariance),
                     centers_for(call, spec, rule, count)};
    int64_t gate_sums = icai_gate_sums(partition->gate);
    icai_pass pass = {
        measure_tile,
        &job,
        .sums = moments_at(&job, count) + gate_sums,
        .scratch =
            covariance_scratch(spec) +
            icai_max(2 * count + icai_gate_scratch(partition->gate), icai_rule_scratch(rule)),
        .work = icai_rule_work(rule) + 2 * (count * job.sums_each + gate_sums),
        .access = spec->covariance || gate_sums ? ICAI_WHOLE : icai_rule_access(rule)};
    double *totals = icai_run_pass(call, rows, &pass);

    const cluster_sums *sums = (const cluster_sums *)totals;
    icai_clusters clusters = {count, ICAI_NEW(call, icai_moments, count),
                              sums->weight > 0 ? sums->entropy / sums->weight : 0,
                              .gate = icai_gate_stats_from(call, partition->gate,
                                                           totals + moments_at(&job, count),
                                                           sums->weight)};
    for (int64_t c = 0; c < count; c++) {
        clusters.moments[c] =
            icai_moments_from(call, totals + moments_at(&job, c), icai_row(job.centers, c),
                              spec->scale, spec->covariance, sums->weight);
        if (spec->fuzzifier > 1 && sums->weight > 0)
            clusters.moments[c].size = sums->sizes[c].first / sums->weight;
    }
    return clusters;
}
