#include "stages/rotation/pursuit.h"

#include "linalg/dense.h"
#include "model/predict.h"

#include <math.h>

/* Keeps dependent powers solvable. It grows to 450 roundings of the diagonal where it would
 * otherwise be lost. */
constexpr double RIDGE = 1e-8;
constexpr double LEAST_RELATIVE_RIDGE = 1e-13;

typedef struct pursuit {
    const icai_local *local;
    const icai_cluster *cluster;
    int64_t degree;
    int64_t powers;   /* the basis without its constant */
    double least;     /* the membership of the rows that set the range */
    icai_frame frame; /* of the powers, then y */
} pursuit;

/* A tile's scratch holds the basis, y, as much again for the moments, x, and the rule's. */
static int64_t own_columns(const pursuit *job)
{
    return 2 * (1 + job->powers + job->cluster->scaled_coefficients.rows) +
           job->cluster->center.cols;
}

static void fill_sources(const pursuit *job, const icai_tile *tile)
{
    const icai_cluster *cluster = job->cluster;
    icai_apply_affine(&(icai_affine){cluster->unmixing, .center = cluster->center}, tile,
                      ICAI_COLUMN(tile->scratch, own_columns(job) - cluster->center.cols),
                      ICAI_COLUMN(tile->scratch, 1));
}

/* The maxima are the range of the memberships, then that of each source. */
static bool range_tile(const void *shared, const icai_tile *tile)
{
    const pursuit *job = shared;
    const icai_part *part = &job->local->part;
    double *u = tile->scratch;
    const double *all =
        part->rule
            ? icai_memberships_of(part->rule, tile, ICAI_COLUMN(u, own_columns(job))).memberships
            : nullptr;
    for (int64_t j = 0; j < tile->count; j++)
        u[j] = tile->weights[j] == 0 ? -1 : all ? ICAI_COLUMN(all, part->cluster)[j] : 1;
    fill_sources(job, tile);
    for (int64_t col = 0; col <= job->cluster->unmixing.rows; col++)
        icai_widen_range(ICAI_COLUMN(u, col), u, job->least, tile->count, tile->maxima + 2 * col);
    return true;
}

static bool moments_tile(const void *shared, const icai_tile *tile)
{
    const pursuit *job = shared;
    int64_t criteria = job->cluster->scaled_coefficients.rows, width = job->powers + criteria;
    double *basis = tile->scratch;
    fill_sources(job, tile);
    icai_pursuit_basis(job->cluster->pursuit_range, job->degree, tile->rows, basis);
    memcpy(ICAI_COLUMN(basis, 1 + job->powers),
           ICAI_COLUMN(tile->values, job->cluster->center.cols),
           (size_t)criteria * ICAI_TILE * sizeof(double));
    icai_add_moments(
        tile, ICAI_COLUMN(basis, 1), width, job->frame,
        icai_part_weights(&job->local->part, tile, ICAI_COLUMN(basis, own_columns(job))), true,
        ICAI_COLUMN(basis, 1 + width), tile->sums);
    return true;
}

static double *run(icai_call *call, const pursuit *job, icai_pass pass)
{
    const icai_part *part = &job->local->part;
    pass.job = job;
    pass.scratch = own_columns(job) + icai_rule_scratch(part->rule);
    pass.work = icai_rule_work(part->rule) + own_columns(job) * job->powers;
    return icai_run_pass(call, part->rows, &pass);
}

/* Over the rows that have at least half the cluster's greatest membership. */
static icai_mat range_of_sources(icai_call *call, pursuit *job)
{
    int64_t components = job->cluster->unmixing.rows;
    icai_pass pass = {range_tile, .maxima = 2 * (1 + components)};
    if (job->local->part.rule)
        job->least = run(call, job, pass)[1] / 2;
    icai_mat range = icai_transposed(icai_mat_over(run(call, job, pass) + 2, components, 2));
    icai_scale(icai_row(range, 0), -1);
    return range;
}

void icai_fit_pursuit(icai_call *call, const icai_local *local, int64_t degree,
                      icai_cluster *cluster)
{
    int64_t criteria = cluster->scaled_coefficients.rows, powers = degree * cluster->unmixing.rows;
    icai_mat y_scale = icai_col_range(local->scale, cluster->center.cols, criteria);
    icai_mat center =
        icai_side_by_side(call, icai_zeros(call, 1, powers), cluster->criteria_center);
    icai_mat scale = icai_side_by_side(call, icai_filled(call, 1, powers, 1), y_scale);
    pursuit job = {local, cluster, degree, powers, 0, {center.values, scale.values}};
    cluster->pursuit_range = range_of_sources(call, &job);

    const double *sums =
        run(call, &job, (icai_pass){moments_tile, .sums = icai_moment_sums(center.cols, true)});
    icai_moments moments = icai_moments_from(call, sums, center, scale, true, 1);
    icai_mat normal = icai_block(moments.covariance, 0, 0, powers, powers);
    for (int64_t i = 0; i < powers; i++)
        ICAI_AT(normal, i, i) += fmax(RIDGE, LEAST_RELATIVE_RIDGE * ICAI_AT(normal, i, i));
    icai_mat solved =
        icai_solve(call, normal, icai_block(moments.covariance, 0, powers, powers, criteria));
    icai_mat slopes = icai_scale_rows_cols(call, icai_reciprocals(call, y_scale),
                                           icai_transposed(solved), ICAI_NONE);
    icai_mat intercepts =
        icai_plus(call, icai_transposed(icai_col_range(moments.mean, powers, criteria)), -1,
                  icai_product_t(call, slopes, icai_col_range(moments.mean, 0, powers)));
    cluster->pursuit_coefficients = icai_side_by_side(call, intercepts, slopes);
}
