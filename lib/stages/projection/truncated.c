#include "stages/projection/truncated.h"

#include "core/ranks.h"
#include "linalg/davidson.h"
#include "linalg/orthogonal.h"
#include "stages/rank.h"

#include <float.h>
#include <math.h>

/* On each axis's residual, over its variance. The axis is then off by this over the relative gap to
 * the next variance, and the variance by the square of it over that gap. */
constexpr double TOLERANCE = 1e-6;

/* A spectrum with a clear gap takes about five steps, and the passes that load the rows cost as
 * much as ten more. */
constexpr int64_t LEAST_STEPS = 16;

/* Ten times what white noise takes, which has no gap at all. */
constexpr double MOST_STEPS = 1000;

/* A component that owes more of its deviation to the rounding of x may be beyond the rank. */
constexpr double MOST_ROUNDING = 0.1;

/* A few spare vectors widen the gap that decides the speed. The kernels take four at a time. */
static int64_t block_for(int64_t count)
{
    return icai_round_up(count + 2 + count / 8, 4);
}

/* How many steps take as long as the full solver. Both are counted in multiplications at the
 * kernels' speed in double, with factors that are right to within about two. */
static int64_t affordable_steps(int64_t rows, int64_t columns, int64_t count)
{
    double n = (double)rows, p = (double)columns, block = (double)block_for(count);
    double full = 2 * n <= p ? n * n * (6 * p + 4 * n) : p * p * (n / 2 + 4 * p);
    double step = p * (n * (block + 8) + 100 * block * block);
    return (int64_t)fmin(full / step, MOST_STEPS);
}

static int64_t wanted_count(const icai_options *options)
{
    bool needs_spectrum = !options->rank_tol.automatic || icai_is(&options->whitening, "oja");
    return needs_spectrum ? 0 : icai_int_or(&options->components, 0);
}

icai_detail icai_detail_for_whitening(icai_call *call, const icai_rows *rows)
{
    int64_t columns = icai_width(rows), count = wanted_count(call->options), before, total;
    if (count == 0 || icai_detail_for_products(count, columns) != ICAI_PRODUCTS)
        return ICAI_COVARIANCE_OR_ROOT;
    /* A reader's rows are not counted yet. */
    icai_count_over_ranks(call, rows->read ? columns : rows->stored, &before, &total);
    return affordable_steps(total, columns, count) >= LEAST_STEPS ? ICAI_PRODUCTS
                                                                  : ICAI_COVARIANCE_OR_ROOT;
}

static icai_mat times_roughly(icai_call *call, void *series, icai_mat rows)
{
    return icai_rough_product(call, series, rows);
}

static icai_mat times_exactly(icai_call *call, void *covariance, icai_mat rows)
{
    return icai_implicit_product(call, covariance, rows);
}

/* The same whatever the seed, as the full solver's result is. A constant column gets no weight. */
static icai_mat start_for(icai_call *call, int64_t block, icai_mat sizes)
{
    icai_mat start = icai_zeros(call, block, sizes.cols);
    for (int64_t i = 0; i < block; i++)
        for (int64_t col = 0; col < sizes.cols; col++) {
            uint64_t bits = icai_hash((uint64_t)i, (uint64_t)col);
            ICAI_AT(start, i, col) = sizes.values[col] > 0 ? (double)(int64_t)bits * 0x1p-63 : 0;
        }
    return start;
}

/* Steps in float32 do most of the work. Only those in double can declare convergence. */
static icai_ritz leading_axes(icai_call *call, icai_implicit *covariance, icai_mat sizes,
                              int64_t count, int64_t limit)
{
    icai_mat start = start_for(call, block_for(count), sizes);
    icai_mark mark = icai_here(call);
    icai_rough_products series = icai_begin_rough_products(call, covariance);
    icai_ritz rough = icai_leading_eigenvectors(
        call, &(icai_eigenproblem){times_roughly, &series, FLT_EPSILON, count, TOLERANCE / 2},
        start, limit);
    icai_assign(start, rough.vectors);
    icai_rewind(call, mark);
    if (rough.steps == limit && !rough.converged)
        return (icai_ritz){};
    return icai_leading_eigenvectors(
        call, &(icai_eigenproblem){times_exactly, covariance, DBL_EPSILON, count, TOLERANCE}, start,
        limit - rough.steps);
}

static icai_mat solve(icai_call *call, icai_column_stats *stats, int64_t count, int64_t limit)
{
    icai_mat sizes = icai_relative_sizes(call, stats, icai_units(call, stats, false));
    icai_implicit *standardized = stats->standardized.implicit;
    icai_implicit sized = {standardized->rows, standardized->center,
                           .scale =
                               icai_scale_rows_cols(call, ICAI_NONE, standardized->scale, sizes)};
    icai_ritz axes = leading_axes(call, &sized, sizes, count, limit);
    if (!axes.converged ||
        icai_count_above(axes.values, ICAI_LEAST_RESOLVED * axes.values.values[0]) < count)
        return ICAI_NONE;
    icai_mat factors =
        icai_reciprocals(call, icai_roots(call, icai_col_range(axes.values, 0, count)));
    icai_mat map =
        icai_scale_rows_cols(call, factors, icai_row_range(axes.vectors, 0, count), sizes);
    icai_mat noise = icai_scale_rows_cols(call, ICAI_NONE, map, stats->rounding);
    if (icai_largest_magnitude(icai_row_lengths(call, noise)) > MOST_ROUNDING)
        return ICAI_NONE;
    standardized->white = map;
    standardized->white_product = icai_scale_rows_cols(
        call, factors, icai_row_range(axes.products, 0, count), icai_reciprocals(call, sizes));
    return map;
}

icai_mat icai_truncated_whitener(icai_call *call, icai_column_stats *stats)
{
    if (stats->detail != ICAI_PRODUCTS)
        return ICAI_NONE;
    int64_t count = wanted_count(call->options);
    int64_t limit = affordable_steps(stats->rows.total, stats->variables, count);
    icai_mark mark = icai_here(call);
    icai_mat map = limit >= LEAST_STEPS ? solve(call, stats, count, limit) : ICAI_NONE;
    if (!map.values) {
        icai_rewind(call, mark);
        icai_form_covariance(call, stats);
    }
    return map;
}
