#include "stages/rotation/stable_order.h"

#include "stages/rotation/consensus.h"

#include <math.h>

/* For each order. A recurrence near a half then has a standard error of 0.11. */
constexpr int64_t RUNS = 20;

/* Each order is a third larger than the last, so all of them cost under three times the largest. */
constexpr int64_t GROWTH = 3;

/* The count has stopped growing at this share of its most, which allows for the few sources that
 * recur in about half the runs. */
constexpr double PLATEAU = 0.95;

/* Strong noise may fill the leading components. So past the best order the search goes on to twice
 * that, and at least to this, which takes a few seconds. */
constexpr int64_t FEWEST_SEARCHED = 64;

typedef struct scan {
    const icai_method *method;
    const icai_signal *signal;
    double observations;
    double share;   /* of the progress, for each order */
    int64_t *found; /* by order: one more than the sources that recur, or 0 if not tried */
    int64_t most;   /* sources at any order */
} scan;

static void try_order(icai_call *call, scan *job, int64_t order)
{
    icai_mark mark = icai_here(call);
    icai_signal leading = *job->signal;
    leading.whitener = icai_row_range(leading.whitener, 0, order);
    int64_t count =
        icai_consensus_of(call, job->method, &leading, RUNS, job->observations, job->share)
            .groups.centers.rows;
    job->found[order] = 1 + count;
    job->most = icai_max(job->most, count);
    icai_rewind(call, mark);
}

static int64_t first_on_plateau(const scan *job)
{
    int64_t order = 1;
    while ((double)(job->found[order] - 1) < PLATEAU * (double)job->most)
        order++;
    return order;
}

static icai_mat curve_of(icai_call *call, const scan *job, int64_t largest)
{
    icai_mat curve = icai_zeros(call, 2, largest);
    int64_t points = 0;
    for (int64_t order = 1; order <= largest; order++)
        if (job->found[order] > 0) {
            ICAI_AT(curve, 0, points) = (double)order;
            ICAI_AT(curve, 1, points++) = (double)(job->found[order] - 1);
        }
    return icai_col_range(curve, 0, points);
}

void icai_narrow_to_stable_order(icai_call *call, const icai_method *method, icai_signal *signal,
                                 double observations, double share, ica_model *draft)
{
    int64_t largest = signal->whitener.rows;
    if (method->most_components > 0)
        largest = icai_min(largest, method->most_components);
    double orders = 1 + log((double)largest) / log(1 + 1 / (double)GROWTH) + log2((double)largest);
    scan job = {method, signal, observations, share / orders,
                .found = ICAI_NEW(call, int64_t, largest + 1)};
    for (int64_t order = 1;; order = icai_min(largest, order + icai_max(1, order / GROWTH))) {
        try_order(call, &job, order);
        if (order == largest || order >= icai_max(FEWEST_SEARCHED, 2 * first_on_plateau(&job)))
            break;
    }
    /* Halves the gap below the plateau until there is none. */
    int64_t best;
    while ((best = first_on_plateau(&job)) > 1 && job.found[best - 1] == 0) {
        int64_t below = best - 1;
        while (job.found[below] == 0)
            below--;
        try_order(call, &job, (below + best) / 2);
    }
    signal->whitener = icai_row_range(signal->whitener, 0, best);
    draft->chosen_order = icai_scalar(call, (double)best);
    draft->order_curve = curve_of(call, &job, largest);
}
