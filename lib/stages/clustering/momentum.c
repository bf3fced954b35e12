#include "stages/clustering/momentum.h"

#include <math.h>

/* On ten real tables, fits take a fifth to a third less time than with none; 0.6 gains less. */
constexpr double MOST_MOMENTUM = 0.8;

icai_momentum icai_new_momentum(icai_call *call, const icai_clusterer *self)
{
    /* A centre, slopes, a gate with its intercept, a bias, and a factor for each criterion. */
    int64_t each = (self->stats->criteria + 3) * self->spec.scale.cols + 2;
    return (icai_momentum){icai_zeros(call, 1, self->draft->cluster_count * each),
                           .objective = -INFINITY};
}

/* Returns the place after those that it used. */
static double *move_on(icai_mat values, double share, double *last)
{
    for (int64_t i = 0; i < values.rows * values.cols; i++) {
        double now = values.values[i];
        values.values[i] += share * (now - last[i]);
        last[i] = now;
    }
    return last + values.rows * values.cols;
}

bool icai_extrapolate(icai_call *call, icai_momentum *momentum, int64_t clusters, bool plain,
                      icai_cluster_fit *fit)
{
    momentum->steps = plain || fit->objective > momentum->objective ? 0 : momentum->steps + 1;
    momentum->objective = fit->objective;
    double share = fmin(MOST_MOMENTUM, (double)momentum->steps / ((double)momentum->steps + 1));
    double *last = move_on(fit->gate, share, momentum->last.values);
    for (icai_quadric *cost = fit->costs; cost < fit->costs + clusters; cost++) {
        cost->center = icai_copy(call, cost->center);
        last = move_on(cost->center, share, last);
        last = move_on(cost->factors, share, last);
        last = move_on(cost->slopes, share, last);
        last = move_on(icai_mat_over(&cost->bias, 1, 1), share, last);
    }
    return share > 0;
}
