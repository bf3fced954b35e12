#include "stages/rotation/amica_curvature.h"

#include "linalg/dense.h"
#include "stages/rotation/pairs.h"

#include <math.h>

/* These were set on five real inputs (EEG, ECG and image patches), by the passes to fixed
 * likelihoods. */

/* Added to the information's diagonal, which also grows by a share of itself. With a fifth of the
 * first a weak term wanders, and with ten times it the last gains are slow. */
constexpr double DAMPING = 0.01;
constexpr double RELATIVE_DAMPING = 0.05;

/* The least eigenvalue of a pair. From 0.01 to 0.2 the passes are about the same. */
constexpr double LEAST_CURVATURE = 0.05;

/* The largest change in a step: of a shape's entry, and of an entry of E. At 0.5, either takes up
 * to twice the passes on image patches. */
constexpr double LONGEST_STEP = 0.25;
constexpr double LONGEST_TURN = 0.15;

/* How far the last step may rescale the guess. Not rescaling takes a third more passes. */
constexpr double LEAST_FACTOR = 0.2;
constexpr double MOST_FACTOR = 3;

/* A model that has lost its rows has next to no gradient, and is left where it is. */
constexpr double LEAST_SIZE = 1e-6;

static icai_mat square_in(icai_mat squares, int64_t index)
{
    return icai_row_range(squares, index * squares.cols, squares.cols);
}

icai_curvature icai_new_curvature(icai_call *call, icai_mixture like)
{
    int64_t n = like.sources, all = like.values.rows * n;
    return (icai_curvature){n,
                            icai_zeros(call, 1, like.values.rows),
                            icai_zeros(call, all, n),
                            icai_zeros(call, all * ICAI_SHAPE, ICAI_SHAPE),
                            icai_zeros(call, all * ICAI_SHAPE, ICAI_SHAPE),
                            ICAI_NEW(call, int, all)};
}

/* For independent sources with the right densities, E[g_i'(y_i) y_j^2] = E[g_i^2] E[y_j^2]. The
 * score g is the sum of the derivatives by the mu, so the information has its square. */
void icai_measure_curvature(icai_curvature *curvature, const icai_likelihood *likelihood)
{
    int64_t n = curvature->sources;
    icai_assign(curvature->information, likelihood->information);
    for (int64_t h = 0; h < curvature->sizes.cols; h++) {
        curvature->sizes.values[h] = fmax(likelihood->sizes.values[h], LEAST_SIZE);
        icai_mat pairs = square_in(curvature->pairs, h);
        for (int64_t i = 0; i < n; i++) {
            icai_mat information = square_in(curvature->information, h * n + i);
            double square =
                icai_sum(icai_block(information, ICAI_MU, ICAI_MU, ICAI_TERMS, ICAI_TERMS));
            for (int64_t j = 0; j < n; j++)
                ICAI_AT(pairs, i, j) = square * ICAI_AT(likelihood->variances, h, j);
            curvature->blocked[h * n + i] = -1;
        }
        icai_make_pairs_positive(pairs, LEAST_CURVATURE);
    }
}

static void invert(icai_call *call, icai_mat information, int blocked, icai_mat inverse)
{
    icai_mark mark = icai_here(call);
    icai_mat free = icai_zeros(call, 1, ICAI_SHAPE), identity = icai_identity(call, ICAI_SHAPE);
    for (int a = 0; a < ICAI_SHAPE; a++)
        free.values[a] = !(blocked & 1 << a);
    icai_mat damped = icai_scale_rows_cols(call, free, information, free);
    for (int a = 0; a < ICAI_SHAPE; a++)
        ICAI_AT(damped, a, a) = ICAI_AT(damped, a, a) * (1 + RELATIVE_DAMPING) + DAMPING;
    icai_assign(inverse,
                icai_scale_rows_cols(call, free, icai_solve(call, damped, identity), free));
    icai_rewind(call, mark);
}

static void find_blocked(icai_call *call, icai_curvature *curvature, icai_mixture at,
                         icai_mixture gradient)
{
    int64_t n = at.sources;
    for (int64_t k = 0; k < at.values.rows * n; k++) {
        const double *shape = icai_row(icai_model_in(at, k / n).shapes, k % n).values;
        const double *slope = icai_row(icai_model_in(gradient, k / n).shapes, k % n).values;
        int blocked = 0;
        for (int a = 0; a < ICAI_SHAPE; a++)
            blocked |= icai_is_blocked(a, shape[a], slope[a]) << a;
        if (blocked != curvature->blocked[k])
            invert(call, square_in(curvature->information, k), blocked,
                   square_in(curvature->inverses, k));
        curvature->blocked[k] = blocked;
    }
}

static void drop_blocked(const icai_curvature *curvature, icai_mixture vector)
{
    int64_t n = vector.sources;
    for (int64_t k = 0; k < vector.values.rows * n; k++)
        for (int a = 0; a < ICAI_SHAPE; a++)
            if (curvature->blocked[k] & 1 << a)
                ICAI_AT(icai_model_in(vector, k / n).shapes, k % n, a) = 0;
}

static icai_mat divide(icai_call *call, const void *hessian, icai_mat gradient)
{
    const icai_curvature *curvature = hessian;
    int64_t n = curvature->sources;
    icai_mixture result = icai_zero_mixture(call, gradient.rows, n);
    for (int64_t h = 0; h < gradient.rows; h++) {
        icai_amica_model from = icai_model_in((icai_mixture){n, gradient}, h),
                         to = icai_model_in(result, h);
        icai_assign(to.w, icai_divide_by_pairs(call, square_in(curvature->pairs, h), from.w));
        for (int64_t i = 0; i < n; i++) {
            icai_mat inverse = square_in(curvature->inverses, h * n + i);
            for (int a = 0; a < ICAI_SHAPE; a++)
                ICAI_AT(to.shapes, i, a) = icai_dot(icai_row(inverse, a), icai_row(from.shapes, i));
        }
        *to.logit = *from.logit;
        icai_scale(icai_row(result.values, h), 1 / curvature->sizes.values[h]);
    }
    return result.values;
}

static void shorten(icai_mat part, double size, double longest)
{
    if (size > longest)
        icai_scale(part, longest / size);
}

icai_mixture icai_amica_step(icai_call *call, icai_curvature *curvature, const icai_history *past,
                             icai_mixture at, icai_mixture gradient)
{
    find_blocked(call, curvature, at, gradient);
    gradient.values = icai_copy(call, gradient.values);
    drop_blocked(curvature, gradient);
    icai_preconditioner guess = {divide, curvature, LEAST_FACTOR, MOST_FACTOR};
    icai_mixture step = {at.sources, icai_descent_direction(call, past, guess, gradient.values)};
    drop_blocked(curvature, step);
    for (int64_t h = 0; h < at.values.rows; h++) {
        icai_amica_model own = icai_model_in(step, h);
        shorten(own.w, icai_largest_magnitude(own.w), LONGEST_TURN);
        shorten(icai_mat_over(own.logit, 1, 1), fabs(*own.logit), LONGEST_STEP);
        for (int64_t i = 0; i < at.sources; i++)
            shorten(icai_row(own.shapes, i), icai_largest_magnitude(icai_row(own.shapes, i)),
                    LONGEST_STEP);
    }
    return step;
}
