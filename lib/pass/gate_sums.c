#include "pass/gate_sums.h"

#include <math.h>

/* Where the gate is sure and wrong, g (1 - g) vanishes and Newton's step has no bound. A row's
 * curvature is therefore at least |u - g| over this, so that it asks to move its logit no further.
 * At 2 the floor would bind wherever u is 0 or 1; at 4 it adds under a quarter near an optimum. */
constexpr double LONGEST_LOGIT_STEP = 4;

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
    return v.values ? 2 * (v.rows + v.cols) + 1 : 0;
}

void icai_add_gate_sums(const icai_tile *tile, icai_mat v, icai_frame frame, const double *u,
                        double *scratch, double *sums)
{
    const icai_kernels *kernels = tile->kernels;
    int64_t rows = tile->rows, variables = v.cols - 1;
    layout out = layout_of(v, sums);
    double *r = scratch, *rooted = ICAI_COLUMN(r, v.cols), *g = ICAI_COLUMN(rooted, v.cols);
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
            roots[j] = newton > floor ? newton : floor;
        }
        if (c >= out.curvature.rows)
            continue;
        kernels->roots(roots, rows, roots);
        kernels->center(r, v.cols, (icai_frame){}, roots, rows, rooted);
        kernels->gram(rooted, v.cols, rows, icai_row(out.curvature, c).values, tile->ahead);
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
