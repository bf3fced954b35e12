#include "stages/rotation/groups.h"

#include "core/progress.h"
#include "linalg/orthogonal.h"

#include <math.h>

/* The correlation of a member with its centre. Above the root of a half, so that no two
 * uncorrelated components can both have it. */
constexpr double MEMBER = 0.8;

constexpr double LEAST_RECURRENCE = 0.5;

/* Groups are seeded from this many runs. One that recurs in half of all runs is missing from these
 * once in 4000 times. */
constexpr int64_t SEEDING_RUNS = 12;

/* A seed this close to an earlier one would end at the same centre. */
constexpr double SAME_SEED = 0.95;

/* Of moving each centre to the mean of its members. */
constexpr int ROUNDS = 3;

/* A centre is a group of its own if this much of its variance lies outside the better ones' span.
 */
constexpr double LEAST_NEW_VARIANCE = 0.5;

static icai_mat run_of(icai_mat components, int64_t run)
{
    return icai_row_range(components, run * components.cols, components.cols);
}

static void attend(icai_call *call)
{
    icai_heartbeat(call);
    icai_stop_if_cancelled(call);
}

static icai_mat seeds_of(icai_call *call, icai_mat components)
{
    int64_t size = components.cols, runs = icai_min(SEEDING_RUNS, components.rows / size),
            count = 0;
    icai_mat seeds = icai_zeros(call, runs * size, size);
    for (int64_t run = 0; run < runs; run++) {
        icai_mark mark = icai_here(call);
        icai_mat own = run_of(components, run);
        icai_mat correlations = icai_product_t(call, own, icai_row_range(seeds, 0, count));
        for (int64_t i = 0; i < size; i++)
            if (icai_largest_magnitude(icai_row(correlations, i)) < SAME_SEED)
                icai_assign(icai_row(seeds, count++), icai_row(own, i));
        icai_rewind(call, mark);
        attend(call);
    }
    return icai_row_range(seeds, 0, count);
}

/* Measures the groups about these centres, and gives the means of their members as new ones. */
static icai_groups gather(icai_call *call, icai_mat components, icai_mat centers, double least)
{
    int64_t runs = components.rows / components.cols;
    icai_groups groups = {icai_zeros(call, centers.rows, centers.cols),
                          icai_zeros(call, 1, centers.rows), icai_zeros(call, 1, centers.rows)};
    for (int64_t run = 0; run < runs; run++) {
        icai_mark mark = icai_here(call);
        icai_mat own = run_of(components, run), correlations = icai_product_t(call, centers, own);
        for (int64_t g = 0; g < centers.rows; g++) {
            const double *row = &ICAI_AT(correlations, g, 0);
            int64_t best = 0;
            for (int64_t i = 1; i < own.rows; i++)
                best = fabs(row[i]) > fabs(row[best]) ? i : best;
            groups.stability.values[g] += fmin(1, fabs(row[best]));
            if (fabs(row[best]) < least)
                continue;
            groups.recurrence.values[g]++;
            icai_add(icai_row(groups.centers, g), copysign(1, row[best]), icai_row(own, best));
        }
        icai_rewind(call, mark);
        attend(call);
    }
    for (int64_t g = 0; g < centers.rows; g++) {
        groups.recurrence.values[g] /= (double)runs;
        groups.stability.values[g] /= (double)runs;
    }
    groups.centers = icai_unit_rows(call, groups.centers);
    return groups;
}

icai_groups icai_groups_in_order(icai_call *call, icai_groups groups, const int64_t *order,
                                 int64_t count)
{
    return (icai_groups){icai_rows_in_order(call, groups.centers, order, count),
                         icai_entries_in_order(call, groups.recurrence, order, count),
                         icai_entries_in_order(call, groups.stability, order, count)};
}

/* From the most stable down, those that recur and are not much the same as better ones. */
static icai_groups distinct(icai_call *call, icai_groups groups)
{
    int64_t *order = icai_descending_order(call, groups.stability), count = 0;
    icai_mat basis = icai_zeros(call, groups.centers.cols, groups.centers.cols);
    for (int64_t place = 0; place < groups.centers.rows && count < basis.rows; place++) {
        int64_t g = order[place];
        if (groups.recurrence.values[g] < LEAST_RECURRENCE)
            continue;
        icai_mark mark = icai_here(call);
        icai_mat fresh =
            icai_deflated(call, icai_row(groups.centers, g), icai_row_range(basis, 0, count));
        if (icai_dot(fresh, fresh) >= LEAST_NEW_VARIANCE) {
            icai_assign(icai_row(basis, count), icai_unit_rows(call, fresh));
            order[count++] = g;
        }
        icai_rewind(call, mark);
        attend(call);
    }
    return icai_groups_in_order(call, groups, order, count);
}

icai_groups icai_recurring_groups(icai_call *call, icai_mat components)
{
    /* Two members correlate about as the product of their correlations with the centre. */
    icai_groups groups = gather(call, components, seeds_of(call, components), MEMBER * MEMBER);
    for (int round = 1; round < ROUNDS; round++)
        groups = gather(call, components, groups.centers, MEMBER);
    return distinct(call, groups);
}
