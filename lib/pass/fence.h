/* The test that tells a faulty row by its values alone. So it needs no list of rows, and serves
 * readers, samples and other ranks alike. */
#ifndef ICAI_FENCE_H
#define ICAI_FENCE_H

#include "kernels/kernels.h"
#include "linalg/matrix.h"

/* With r = row - center, a row's squared distance is d = |factors r|^2. It is outside the fence if
 * d > 1, unless it lies in the cone about some row g of `spared`: (g r)^2 > ICAI_CONE d - 1.
 * A row that equals one of the `points` is outside too.
 * The fence reads as many leading columns as `center` has. All matrices are without gaps. */
typedef struct icai_fence {
    icai_mat center;
    icai_mat factors;
    icai_mat spared;
    icai_mat points;
    icai_mat offsets; /* of the centre, along the factors and then the spared directions */

    /* Of many columns, few have any effect. The compact fence takes just those. */
    const int64_t *reads;
    int64_t read_count;
    const struct icai_fence *compact;
} icai_fence;

/* The squared cosine of 2.6 degrees. A source's peaks lie on its axis, but for the other sources'
 * values, which the fence's own radius allows for. */
constexpr double ICAI_CONE = 0.998;

const icai_fence *icai_new_fence(icai_call *call, icai_mat center, icai_mat factors,
                                 icai_mat spared, icai_mat points);

/* Fills one column with each row's d, but with 0 for a spared row. A d that overflows may be NaN.
 */
void icai_fence_distances(const icai_fence *fence, const icai_kernels *kernels,
                          const double *values, int64_t rows, double *distances);

static inline bool icai_is_outside(double distance)
{
    return !(distance <= 1);
}

#endif
