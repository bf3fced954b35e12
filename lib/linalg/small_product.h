/* Products on the tile kernels, which use the call's threads and wake none of the BLAS's. */
#ifndef ICAI_SMALL_PRODUCT_H
#define ICAI_SMALL_PRODUCT_H

#include "linalg/matrix.h"

/* c = a b, for a `c` that holds zeros. */
void icai_multiply_small(icai_call *call, icai_mat a, icai_mat b, icai_mat c);

#endif
