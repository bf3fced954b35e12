#include "linalg/small_determinant.h"

#include <math.h>

static void subtract(double *restrict row, double factor, const double *restrict pivot_row,
                     int64_t count)
{
    for (int64_t j = 0; j < count; j++)
        row[j] -= factor * pivot_row[j];
}

void icai_eliminate_small(icai_mat a)
{
    for (int64_t k = 0; k < a.rows; k++) {
        double *pivot = &ICAI_AT(a, k, k), *largest = pivot;
        for (int64_t i = k + 1; i < a.rows; i++)
            largest = fabs(ICAI_AT(a, i, k)) > fabs(*largest) ? &ICAI_AT(a, i, k) : largest;
        for (int64_t j = 0; j < a.cols - k; j++) {
            double kept = pivot[j];
            pivot[j] = largest[j];
            largest[j] = kept;
        }
        for (int64_t i = k + 1; *pivot != 0 && i < a.rows; i++)
            subtract(&ICAI_AT(a, i, k + 1), ICAI_AT(a, i, k) / *pivot, pivot + 1, a.cols - k - 1);
    }
}
