#include "pass/gate_sums.h"

#include <math.h>

/* Where the gate is sure and wrong, g (1 - g) vanishes and Newton's step has no bound. A row's
 * curvature is therefore at least |u - g| over this, so that it asks to move its logit no further.
 * At 2 the floor would bind wherever u is 0 or 1; at 4 it adds under a quarter near an optimum. */
constexpr double LONGEST_LOGIT_STEP = 4;

/* A row with less curvature than this adds none. Ten million of them would be as much as the
 * prior's.
 */
constexpr double LEAST_CURVATURE = 1e-8;

icai_gate_stats icai_new_gate_stats(icai_call *call, int64_t clusters, int64_t variables)
{
    int64_t width = variables + 1;
    return (icai_gate_stats){.v = icai_zeros(call, clusters, width),
                             icai_zeros(call, clusters, width),
                             icai_zeros(call, clusters, width * width)};
}

void icai_copy_gate_stats(icai_gate_stats *to, const icai_gate_stats *from)
{
    to->measured = from->measured;
    if (!from->measured)
        return;
    icai_assign(to->v, from->v);
    icai_assign(to->gradient, from->gradient);
    icai_assign(to->curvature, from->curvature);
    to->log_likelihood = from->log_likelihood;
}

typedef struct layout {
    double *entropy;
    icai_mat gradient;
    icai_mat curvature;
} layout;

/* Two clusters have the same curvature. */
static int64_t distinct_curvatures(icai_mat v)
{
    return v.rows == 2 ? 1 : v.rows;
}

static layout layout_of(icai_mat v, double *sums)
{
    return (layout){
        sums, icai_mat_over(sums + 1, v.rows, v.cols),
        icai_mat_over(sums + 1 + v.rows * v.cols, distinct_curvatures(v), v.cols * v.cols)};
}

int64_t icai_gate_sums(icai_mat v)
{
    return v.values ? 1 + v.rows * v.cols + distinct_curvatures(v) * v.cols * v.cols : 0;
}

int64_t icai_gate_scratch(icai_mat v)
{
    return v.values ? 2 * (v.rows + v.cols) + 2 : 0;
}

void icai_add_gate_sums(const icai_tile *tile, icai_mat v, icai_frame frame, const double *u,
                        double *scratch, double *sums)
{
    const icai_kernels *kernels = tile->kernels;
    int64_t rows = tile->rows, variables = v.cols - 1;
    layout out = layout_of(v, sums);
    double *r = scratch, *rooted = ICAI_COLUMN(r, v.cols), *g = ICAI_COLUMN(rooted, v.cols + 1);
    double *restrict misses = ICAI_COLUMN(g, v.rows), *restrict roots = ICAI_COLUMN(misses, v.rows);

    /* Minus (r, 1) gives minus the logits, which are costs. */
    kernels->fill(-1, rows, roots);
    kernels->center(tile->values, variables, frame, roots, rows, r);
    kernels->fill(-1, rows, ICAI_COLUMN(r, variables));
    kernels->combine(v.values, v.rows, v.cols, r, rows, g, tile->ahead);
    *out.entropy += kernels->memberships(g, v.rows, 0, tile->weights, rows, misses);

    for (int64_t c = 0; c < v.rows; c++) {
        const double *own_g = ICAI_COLUMN(g, c), *own_u = ICAI_COLUMN(u, c);
        double *miss = ICAI_COLUMN(misses, c);
        for (int64_t j = 0; j < rows; j++) {
            double newton = miss[j] * (1 - own_g[j]);
            miss[j] -= tile->weights[j] * own_u[j];
            double floor = fabs(miss[j]) / LONGEST_LOGIT_STEP;
            double curvature = newton > floor ? newton : floor;
            roots[j] = curvature > LEAST_CURVATURE * tile->weights[j] ? curvature : 0;
        }
        if (c >= out.curvature.rows)
            continue;
        /* Once clusters have parted, the gate is sure of most rows. */
        icai_tile unsure = *tile;
        unsure.values = r;
        unsure.weights = roots;
        icai_pack_tile(&unsure, v.cols, rooted);
        double *factors = unsure.weights, *product = ICAI_COLUMN(rooted, 1);
        kernels->roots(factors, unsure.rows, factors);
        kernels->center(unsure.values, v.cols, (icai_frame){}, factors, unsure.rows, product);
        kernels->gram(product, v.cols, unsure.rows, icai_row(out.curvature, c).values, tile->ahead);
    }
    kernels->cross(misses, v.rows, r, v.cols, rows, out.gradient.values, tile->ahead);
}

icai_gate_stats icai_gate_stats_from(icai_call *call, icai_mat v, double *sums, double weight)
{
    if (!v.values)
        return (icai_gate_stats){};
    icai_scale(icai_mat_over(sums, 1, icai_gate_sums(v)), weight > 0 ? 1 / weight : 0);
    layout in = layout_of(v, sums);
    /* The sums of u log g and g log g differ by that of (u - g) times the logits. */
    icai_gate_stats stats = {true, v, in.gradient, icai_zeros(call, v.rows, v.cols * v.cols),
                             *in.entropy + icai_dot(v, in.gradient)};
    for (int64_t c = 0; c < v.rows; c++) {
        const double *lower = icai_row(in.curvature, c % in.curvature.rows).values;
        double *square = icai_row(stats.curvature, c).values;
        for (int64_t i = 0; i < v.cols; i++)
            for (int64_t j = 0; j <= i; j++)
                square[i * v.cols + j] = square[j * v.cols + i] = lower[i * v.cols + j];
    }
    return stats;
}

icai_gate_target icai_new_gate_target(icai_call *call, icai_rows *rows, const icai_rule *rule,
                                      icai_frame frame)
{
    int64_t size = icai_round_up(rows->count, ICAI_TILE) * rule->clusters;
    bool fits = icai_bulk_fits(call, (double)size * sizeof(double));
    return (icai_gate_target){rows, rule, frame,
                              .cache = fits ? icai_bulk(call, size, sizeof(double)) : nullptr};
}

/* The sums are the weight, then the gate's. */
typedef struct measuring {
    const icai_gate_target *target;
    icai_mat v;
} measuring;

static bool measure_tile(const void *shared, const icai_tile *tile)
{
    const measuring *job = shared;
    const icai_gate_target *target = job->target;
    double *kept = target->cache ? target->cache + tile->first * job->v.rows : nullptr;
    double *own = ICAI_COLUMN(tile->scratch, icai_gate_scratch(job->v));
    const double *u =
        kept && target->cached ? kept : icai_memberships_of(target->rule, tile, own).memberships;
    if (kept && !target->cached)
        memcpy(kept, u, (size_t)job->v.rows * ICAI_TILE * sizeof *kept);
    tile->sums[0] += tile->kernels->total(tile->weights, tile->rows);
    icai_add_gate_sums(tile, job->v, target->frame, u, tile->scratch, tile->sums + 1);
    return true;
}

icai_gate_stats icai_measure_gate(icai_call *call, icai_gate_target *target, icai_mat v)
{
    double *sums = icai_run_pass(
        call, target->rows,
        &(icai_pass){measure_tile, &(measuring){target, v}, .sums = 1 + icai_gate_sums(v),
                     .scratch = icai_gate_scratch(v) + icai_rule_scratch(target->rule),
                     .work = icai_rule_work(target->rule) + icai_gate_sums(v)});
    target->cached = target->cache;
    return icai_gate_stats_from(call, v, sums + 1, sums[0]);
}
