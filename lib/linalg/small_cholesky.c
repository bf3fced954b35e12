#include "linalg/small_cholesky.h"

#include <math.h>

/* Row by row: the factor's row from the earlier rows of the inverse, and from that the inverse's.
 */
int icai_invert_small_cholesky(icai_mat a)
{
    for (int64_t i = 0; i < a.rows; i++) {
        double *row = &ICAI_AT(a, i, 0), pivot = row[i], sums[ICAI_SMALL_CHOLESKY] = {};
        for (int64_t j = 0; j < i; j++) {
            const double *earlier = &ICAI_AT(a, j, 0);
            double entry = 0;
            for (int64_t k = 0; k <= j; k++)
                entry += earlier[k] * row[k];
            pivot -= entry * entry;
            for (int64_t k = 0; k <= j; k++)
                sums[k] += entry * earlier[k];
        }
        if (!(pivot > 0))
            return (int)i + 1;
        row[i] = 1 / sqrt(pivot);
        for (int64_t k = 0; k < i; k++)
            row[k] = -sums[k] * row[i];
    }
    return 0;
}
