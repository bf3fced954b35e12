/* A covariance that is never formed: each product with it is one pass over the rows. */
#ifndef ICAI_IMPLICIT_H
#define ICAI_IMPLICIT_H

#include "pass/rows.h"

/* That of r = (row - center) scale. */
typedef struct icai_implicit {
    icai_rows *rows;
    icai_mat center;
    icai_mat scale;

    /* If present, a map with white outputs, and its product. Maps in its span need no pass. */
    icai_mat white;
    icai_mat white_product;
} icai_implicit;

/* map times the covariance, in double. The map may leave out the last columns. */
icai_mat icai_implicit_product(icai_call *call, const icai_implicit *covariance, icai_mat map);

/* A series of products in float32. The first keeps its tiles for the rest, if memory allows. */
typedef struct icai_rough_products {
    const icai_implicit *covariance;
    float *cache;
    double weight; /* of all the rows; 0 until the first pass */
} icai_rough_products;

icai_rough_products icai_begin_rough_products(icai_call *call, const icai_implicit *covariance);
icai_mat icai_rough_product(icai_call *call, icai_rough_products *series, icai_mat map);

#endif
