#include "stages/projection/truncated.h"

#include "core/ranks.h"
#include "linalg/davidson.h"
#include "linalg/orthogonal.h"
#include "pass/gather.h"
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

/* A step in double loads the rows twice, and takes as long as this many in float32. */
constexpr int64_t EXACT_STEP = 3;

/* With this many rows for each column, measuring the covariance takes as long as the full solver.
 */
constexpr int64_t ROWS_TO_OUTWEIGH_SOLVER = 8;

/* A component that owes more of its deviation to the rounding of x may be beyond the rank. */
constexpr double MOST_ROUNDING = 0.1;

/* A few spare vectors widen the gap that decides the speed. The kernels take four at a time. */
static int64_t block_for(int64_t count)
{
    return icai_round_up(count + 2 + count / 8, 4);
}

/* Times are counted in multiplications at the kernels' speed in double, with factors that are right
 * to within about two. A step sweeps `length` vectors of `side` values. */
static double step_time(double length, double side, int64_t count)
{
    double block = (double)block_for(count);
    return side * (length * (block + 8) + 100 * block * block);
}

static double eigen_time(double side)
{
    return 4 * side * side * side;
}

static int64_t steps_within(double time, double each)
{
    return (int64_t)fmin(time / each, MOST_STEPS);
}

/* How many steps take as long as the full solver. */
static int64_t affordable_steps(int64_t rows, int64_t columns, int64_t count)
{
    double n = (double)rows, p = (double)columns;
    double full = 2 * n <= p ? 6 * n * n * p + eigen_time(n) : p * p * n / 2 + eigen_time(p);
    return steps_within(full, step_time(n, p, count));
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
    return total < ROWS_TO_OUTWEIGH_SOLVER * columns ||
                   affordable_steps(total, columns, count) >= LEAST_STEPS
               ? ICAI_PRODUCTS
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

static icai_mat times_formed(icai_call *call, void *symmetric, icai_mat rows)
{
    return icai_formed_product(call, *(icai_mat *)symmetric, rows);
}

/* The same whatever the seed, as the full solver's result is. It gives no weight where `sizes` is
 * 0, as for a constant column. */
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

/* Steps in float32 do most of the work. Only those in double can declare convergence. Either way,
 * `start` is improved. */
static icai_ritz search_by_passes(icai_call *call, icai_implicit *matrix, icai_mat start,
                                  int64_t count, int64_t limit)
{
    if (limit < LEAST_STEPS)
        return (icai_ritz){};
    icai_mark mark = icai_here(call);
    icai_rough_products series = icai_begin_rough_products(call, matrix);
    icai_ritz rough = icai_leading_eigenvectors(
        call, &(icai_eigenproblem){times_roughly, &series, FLT_EPSILON, count, TOLERANCE / 2},
        start, limit);
    if (rough.steps > 0)
        icai_assign(start, rough.vectors);
    icai_rewind(call, mark);
    if (!rough.near_rounding)
        return (icai_ritz){};
    icai_ritz exact = icai_leading_eigenvectors(
        call, &(icai_eigenproblem){times_exactly, matrix, DBL_EPSILON, count, TOLERANCE}, start,
        limit / EXACT_STEP);
    if (exact.steps > 0)
        icai_assign(start, exact.vectors);
    return exact;
}

static icai_ritz search_formed(icai_call *call, icai_mat matrix, icai_mat start, int64_t count)
{
    double side = (double)matrix.rows;
    int64_t limit = steps_within(eigen_time(side), step_time(side, side, count));
    if (limit >= LEAST_STEPS / 2) {
        icai_ritz ritz = icai_leading_eigenvectors(
            call, &(icai_eigenproblem){times_formed, &matrix, DBL_EPSILON, count, TOLERANCE}, start,
            limit);
        if (ritz.converged)
            return ritz;
    }
    icai_eigen all = icai_eigen_of(call, matrix);
    icai_mat vectors = icai_row_range(all.vectors, 0, count);
    return (icai_ritz){all.values, vectors, icai_product(call, vectors, matrix), .converged = true};
}

/* Passes go on until they have cost as much more as forming the matrix would have. So no spectrum
 * takes much over twice its least time. */
static icai_ritz leading_vectors(icai_call *call, icai_implicit *matrix, icai_mat sizes,
                                 int64_t count)
{
    double side = (double)sizes.cols, length = (double)matrix->rows->total;
    icai_mat start = start_for(call, block_for(count), sizes);
    if (2 * length <= side || sizes.cols > ICAI_LARGEST_SQUARE)
        return search_by_passes(call, matrix, start, count,
                                affordable_steps(matrix->rows->total, sizes.cols, count));
    double forming = length * side * side / 2, each = step_time(length, side, count);
    double saving = fmax(each - step_time(side, side, count), each / 2);
    int64_t limit = forming < LEAST_STEPS * each ? 0 : steps_within(forming, saving);
    icai_ritz ritz = search_by_passes(call, matrix, start, count, limit);
    return ritz.converged ? ritz : search_formed(call, icai_formed(call, matrix), start, count);
}

static bool is_resolved(icai_ritz ritz, int64_t count)
{
    return ritz.converged &&
           icai_count_above(ritz.values, ICAI_LEAST_RESOLVED * ritz.values.values[0]) >= count;
}

/* With R R' u = d u, the axis is R'u / sqrt(d), and its product R' (R R' u) / sqrt(d). */
static icai_ritz axes_from_rows(icai_call *call, icai_implicit covariance, int64_t count)
{
    icai_rows held = icai_hold(call, covariance.rows);
    covariance.rows = &held;
    icai_implicit gram = icai_gram_of_rows(call, &covariance);
    icai_ritz left = leading_vectors(call, &gram, gram.roots, count);
    if (!is_resolved(left, count))
        return (icai_ritz){};
    icai_mat both = icai_zeros(call, 2 * count, gram.roots.cols);
    for (int64_t i = 0; i < count; i++) {
        double unit = 1 / sqrt(left.values.values[i]);
        icai_add(icai_row(both, i), unit, icai_row(left.vectors, i));
        icai_add(icai_row(both, count + i), unit, icai_row(left.products, i));
    }
    both = icai_combine_rows(call, &gram, both);
    return (icai_ritz){left.values, icai_row_range(both, 0, count),
                       icai_row_range(both, count, count), .converged = true};
}

/* The search then has shorter vectors, and the threads share the columns. */
static bool can_search_among_rows(icai_call *call, const icai_rows *rows)
{
    return rows->total < icai_width(rows) && call->ranks.size == 1 &&
           (!rows->read || icai_bulk_fits(call, icai_bytes_to_hold(rows)));
}

static icai_mat solve(icai_call *call, icai_column_stats *stats, int64_t count)
{
    icai_mat sizes = icai_relative_sizes(call, stats, icai_units(call, stats, false));
    icai_implicit *standardized = stats->standardized.implicit;
    icai_implicit sized = {standardized->rows, standardized->center,
                           .scale =
                               icai_scale_rows_cols(call, ICAI_NONE, standardized->scale, sizes)};
    icai_ritz axes = can_search_among_rows(call, sized.rows)
                         ? axes_from_rows(call, sized, count)
                         : leading_vectors(call, &sized, sizes, count);
    if (!is_resolved(axes, count))
        return ICAI_NONE;
    icai_mat factors =
        icai_reciprocals(call, icai_roots(call, icai_col_range(axes.values, 0, count)));
    icai_mat map = icai_row_range(axes.vectors, 0, count);
    icai_assign_scaled(map, factors, map, sizes);
    for (int64_t i = 0; i < count; i++) {
        icai_mark mark = icai_here(call);
        icai_mat noise = icai_scale_rows_cols(call, ICAI_NONE, icai_row(map, i), stats->rounding);
        if (!(icai_dot(noise, noise) <= icai_square(MOST_ROUNDING)))
            return ICAI_NONE;
        icai_rewind(call, mark);
    }
    standardized->white = map;
    icai_mat product = standardized->white_product = icai_row_range(axes.products, 0, count);
    icai_assign_scaled(product, factors, product, icai_reciprocals(call, sizes));
    return map;
}

icai_mat icai_truncated_whitener(icai_call *call, icai_column_stats *stats)
{
    if (stats->detail != ICAI_PRODUCTS)
        return ICAI_NONE;
    int64_t count = wanted_count(call->options);
    icai_mark mark = icai_here(call);
    icai_mat map = count < stats->used ? solve(call, stats, count) : ICAI_NONE;
    if (!map.values) {
        icai_rewind(call, mark);
        icai_form_covariance(call, stats);
    }
    return map;
}
