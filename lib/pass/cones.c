#include "pass/cones.h"

#include "linalg/orthogonal.h"
#include "pass/fence.h"

#include <math.h>

/* Sources give one cone each. The rest leave room for rows in which two peak together. */
constexpr int64_t CONES_EACH_AXIS = 2;
constexpr int64_t SPARE_CONES = 4;

/* Sources that are all peaks coincide often, and their sums reach furthest, so they come first.
 * Pairs take rare^2 / 2 cones, and triples the rest. This many serve 16 such sources. */
constexpr int64_t MOST_SUMS = 512;

static bool is_in_cone(icai_mat row, icai_mat axis, double radius)
{
    return icai_square(icai_dot(row, axis)) > ICAI_CONE * icai_dot(row, row) - radius * radius;
}

icai_cones icai_group_in_cones(icai_call *call, icai_mat z, double radius, int64_t rare)
{
    int64_t shared = icai_min(2 * rare * rare, MOST_SUMS), count = 0;
    int64_t most = icai_min(z.rows, CONES_EACH_AXIS * z.cols + SPARE_CONES + shared);
    icai_cones cones = {icai_zeros(call, most, z.cols), ICAI_NEW(call, int64_t, most),
                        ICAI_NEW(call, int64_t, most), ICAI_NEW(call, double, most),
                        .of_row = ICAI_NEW(call, int64_t, z.rows)};
    icai_mat lengths = icai_row_lengths(call, z), sums = icai_zeros(call, most, z.cols);
    const int64_t *furthest_first = icai_descending_order(call, lengths);
    for (int64_t i = 0; i < z.rows; i++) {
        int64_t j = furthest_first[i], best = -1;
        icai_mat row = icai_row(z, j);
        double along = 0;
        for (int64_t c = 0; c < count; c++) {
            double own = icai_dot(row, icai_row(cones.axes, c));
            best = fabs(own) > fabs(along) ? c : best;
            along = best == c ? own : along;
        }
        if (best < 0 || !is_in_cone(row, icai_row(cones.axes, best), radius)) {
            best = count < most ? count++ : -1;
            along = lengths.values[j];
        }
        cones.of_row[j] = best;
        cones.strays += best < 0;
        if (best < 0)
            continue;
        if (cones.members[best]++ == 0) {
            cones.furthest[best] = j;
            cones.reach[best] = lengths.values[j];
        }
        /* One step towards the principal axis of the cone's rows. */
        icai_mat sum = icai_row(sums, best), axis = icai_row(cones.axes, best);
        icai_add(sum, along / icai_square(cones.reach[best]), row);
        icai_assign(axis, sum);
        icai_scale(axis, 1 / icai_length(sum));
    }
    cones.axes.rows = count;
    return cones;
}

double icai_distance_from_line(icai_mat row, icai_mat direction)
{
    double along = icai_dot(row, direction) / icai_dot(direction, direction), sum = 0;
    for (int64_t i = 0; i < row.cols; i++)
        sum += icai_square(ICAI_AT(row, 0, i) - along * ICAI_AT(direction, 0, i));
    return sqrt(sum);
}
