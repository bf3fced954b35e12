/* AMICA's parameters. Model h has sources y = W z - offsets, each with a density of its own, and
 *
 *     p(z) = sum_h share_h |det W_h| prod_i p_hi(y_hi)
 */
#ifndef ICAI_AMICA_MIXTURE_H
#define ICAI_AMICA_MIXTURE_H

#include "pass/density.h"

/* Of W. Without a bound, a model could shrink without end onto rows that do not vary. A longer row
 * would leave a source under four digits in float32. */
constexpr double ICAI_LONGEST_ROW = 1e3;

/* A row of `values` for each model. Steps and gradients have the same layout: their `w` is the E of
 * y <- (I + E) y, with no diagonal since the densities carry the scale, and their offsets are 0. */
typedef struct icai_mixture {
    int64_t sources;
    icai_mat values;
} icai_mixture;

/* A view of one model. */
typedef struct icai_amica_model {
    icai_mat w;
    icai_mat shapes; /* laid out as densities, but with the logs of alpha (unscaled) and of beta */
    icai_mat offsets;
    double *logit; /* of its share */
} icai_amica_model;

icai_mixture icai_zero_mixture(icai_call *call, int64_t models, int64_t sources);
icai_amica_model icai_model_in(icai_mixture mixture, int64_t h);

/* One model with this unmixing, whose sources have about variance 1, and one of a few densities for
 * them all. Shape 0 suits most sources. */
enum { ICAI_STARTING_SHAPES = 4 };
icai_mixture icai_first_mixture(icai_call *call, icai_mat w, int shape);

/* Several random neighbours of a single model, with equal shares. */
icai_mixture icai_split_mixture(icai_call *call, icai_mixture single, int64_t models);

/* After a step, and within the bounds. */
icai_mixture icai_moved_mixture(icai_call *call, icai_mixture from, icai_mixture step);

/* Whether an entry of `shapes` is at a bound, which this gradient would take it past. */
bool icai_is_blocked(int column, double value, double gradient);

/* How a source with this deviation can be rescaled towards variance 1. */
double icai_standardizing_factor(icai_amica_model model, int64_t source, double deviation);

/* Replaces a source y by factor (y - mean). Only a bound on beta can change the likelihood. */
void icai_restate_source(icai_amica_model model, int64_t source, double mean, double factor);

icai_mat icai_densities_of(icai_call *call, icai_amica_model model);
icai_mat icai_shares_of(icai_call *call, icai_mixture mixture);

#endif
