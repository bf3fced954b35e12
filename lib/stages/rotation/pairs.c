#include "stages/rotation/pairs.h"

#include <math.h>

void icai_make_pairs_positive(icai_mat h, double least_curvature)
{
    for (int64_t i = 0; i < h.rows; i++)
        for (int64_t j = 0; j < i; j++) {
            double one = ICAI_AT(h, i, j), other = ICAI_AT(h, j, i);
            double least = (one + other - sqrt(icai_square(one - other) + 4)) / 2;
            double shift = fmax(fabs(least), least_curvature) - least;
            ICAI_AT(h, i, j) += shift;
            ICAI_AT(h, j, i) += shift;
        }
}

icai_mat icai_divide_by_pairs(icai_call *call, icai_mat h, icai_mat gradient)
{
    icai_mat result = icai_zeros(call, h.rows, h.rows), g = gradient;
    for (int64_t i = 0; i < h.rows; i++)
        for (int64_t j = 0; j < h.rows; j++)
            ICAI_AT(result, i, j) = i == j
                                        ? ICAI_AT(g, i, i) / (ICAI_AT(h, i, i) + 1)
                                        : (ICAI_AT(h, j, i) * ICAI_AT(g, i, j) - ICAI_AT(g, j, i)) /
                                              (ICAI_AT(h, i, j) * ICAI_AT(h, j, i) - 1);
    return result;
}
