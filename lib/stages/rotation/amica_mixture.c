#include "stages/rotation/amica_mixture.h"

#include "core/ranks.h"
#include "linalg/orthogonal.h"

#include <math.h>

/* A share of e^-30 is no row of any data. */
constexpr double MOST_LOGIT = 15;

/* Repeated values would draw a term into a spike of unbounded likelihood. This is log 20;
 * with log 100, five real inputs end within 3e-4 of the same likelihood. */
constexpr double MOST_LOG_BETA = 2.995732273553991;

/* The length of the random change to each row of W that parts the models. With it, 14 of 18
 * single starts found two or three planted mixings. */
constexpr double SPLIT_DISTANCE = 0.5;

/* A main term between two shoulders, which of six tried took the fewest passes on five real inputs.
 * Then the optima that it can miss: a far tail on either side, and three scales about one centre.
 */
static const double SHAPES[ICAI_STARTING_SHAPES][ICAI_SHAPE] = {
    {0, 1.25, 0, -1, 0, 1, -0.25, 0.125, -0.25, 1.5, 1.5, 1.5},
    {-3.5, 0, 0, -3, -0.4, 0.4, -0.5, 0, 0, 1.5, 1.75, 1.75},
    {-3.5, 0, 0, 3, 0.4, -0.4, -0.5, 0, 0, 1.5, 1.75, 1.75},
    {-2.5, 0, -1, 0, 0, 0, -1, -0.25, 0.5, 1.5, 1.75, 1.75}};

static double least_of(int column)
{
    return column < ICAI_MU ? -MOST_LOGIT : column < ICAI_RHO ? -INFINITY : 1;
}

static double most_of(int column)
{
    return column < ICAI_MU     ? MOST_LOGIT
           : column < ICAI_BETA ? INFINITY
           : column < ICAI_RHO  ? MOST_LOG_BETA
                                : 2;
}

bool icai_is_blocked(int column, double value, double gradient)
{
    return gradient > 0 ? value <= least_of(column) : value >= most_of(column);
}

static void clip_shape(icai_mat shape)
{
    for (int a = 0; a < ICAI_SHAPE; a++)
        shape.values[a] = fmax(least_of(a), fmin(most_of(a), shape.values[a]));
}

icai_mixture icai_zero_mixture(icai_call *call, int64_t models, int64_t sources)
{
    return (icai_mixture){sources,
                          icai_zeros(call, models, sources * (sources + ICAI_SHAPE + 1) + 1)};
}

icai_amica_model icai_model_in(icai_mixture mixture, int64_t h)
{
    int64_t n = mixture.sources;
    double *w = icai_row(mixture.values, h).values, *shapes = w + n * n,
           *offsets = shapes + n * ICAI_SHAPE;
    return (icai_amica_model){icai_mat_over(w, n, n), icai_mat_over(shapes, n, ICAI_SHAPE),
                              icai_mat_over(offsets, 1, n), offsets + n};
}

icai_mixture icai_first_mixture(icai_call *call, icai_mat w, int shape)
{
    icai_mixture first = icai_zero_mixture(call, 1, w.rows);
    icai_amica_model model = icai_model_in(first, 0);
    icai_assign(model.w, w);
    for (int64_t i = 0; i < w.rows; i++)
        memcpy(icai_row(model.shapes, i).values, SHAPES[shape], sizeof *SHAPES);
    return first;
}

icai_mixture icai_split_mixture(icai_call *call, icai_mixture single, int64_t models)
{
    int64_t n = single.sources;
    icai_mixture copies = icai_zero_mixture(call, models, n),
                 step = icai_zero_mixture(call, models, n);
    for (int64_t h = 0; h < models; h++) {
        icai_assign(icai_row(copies.values, h), single.values);
        icai_mat change = icai_random_matrix(call, n, n);
        icai_add(icai_model_in(step, h).w, SPLIT_DISTANCE, icai_unit_rows(call, change));
    }
    return icai_moved_mixture(call, copies, step);
}

icai_mixture icai_moved_mixture(icai_call *call, icai_mixture from, icai_mixture step)
{
    icai_mixture to = {from.sources, icai_plus(call, from.values, 1, step.values)};
    for (int64_t h = 0; h < to.values.rows; h++) {
        icai_amica_model old = icai_model_in(from, h), model = icai_model_in(to, h);
        icai_mat e = icai_model_in(step, h).w;
        icai_assign(model.w, icai_plus(call, old.w, 1, icai_product(call, e, old.w)));
        *model.logit = fmax(-MOST_LOGIT, fmin(MOST_LOGIT, *model.logit));
        for (int64_t i = 0; i < to.sources; i++) {
            icai_mat row = icai_row(model.w, i);
            double cut = fmin(1, ICAI_LONGEST_ROW / sqrt(icai_dot(row, row)));
            icai_scale(row, cut);
            model.offsets.values[i] =
                cut * (old.offsets.values[i] + icai_dot(icai_row(e, i), old.offsets));
            clip_shape(icai_row(model.shapes, i));
        }
    }
    return to;
}

double icai_standardizing_factor(icai_amica_model model, int64_t source, double deviation)
{
    return 1 / fmax(deviation, icai_length(icai_row(model.w, source)) / ICAI_LONGEST_ROW);
}

void icai_restate_source(icai_amica_model model, int64_t source, double mean, double factor)
{
    icai_mat shape = icai_row(model.shapes, source);
    icai_scale(icai_row(model.w, source), factor);
    model.offsets.values[source] = factor * (model.offsets.values[source] + mean);
    for (int t = 0; t < ICAI_TERMS; t++) {
        shape.values[ICAI_MU + t] = factor * (shape.values[ICAI_MU + t] - mean);
        shape.values[ICAI_BETA + t] -= log(factor);
    }
    clip_shape(shape);
}

static void exponentiate(icai_mat values)
{
    for (int64_t i = 0; i < values.cols; i++)
        ICAI_AT(values, 0, i) = exp(ICAI_AT(values, 0, i));
}

static void softmax(icai_mat logits)
{
    exponentiate(logits);
    icai_scale(logits, 1 / icai_sum(logits));
}

icai_mat icai_densities_of(icai_call *call, icai_amica_model model)
{
    icai_mat densities = icai_copy(call, model.shapes);
    for (int64_t i = 0; i < densities.rows; i++) {
        softmax(icai_block(densities, i, ICAI_ALPHA, 1, ICAI_TERMS));
        exponentiate(icai_block(densities, i, ICAI_BETA, 1, ICAI_TERMS));
    }
    icai_agree(call, densities.values, densities.rows * ICAI_SHAPE);
    return densities;
}

icai_mat icai_shares_of(icai_call *call, icai_mixture mixture)
{
    icai_mat shares = icai_zeros(call, 1, mixture.values.rows);
    for (int64_t h = 0; h < shares.cols; h++)
        shares.values[h] = *icai_model_in(mixture, h).logit;
    softmax(shares);
    icai_agree(call, shares.values, shares.cols);
    return shares;
}
