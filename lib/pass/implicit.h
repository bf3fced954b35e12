/* A covariance that is never formed: each product with it is one pass over the rows. */
#ifndef ICAI_IMPLICIT_H
#define ICAI_IMPLICIT_H

#include "pass/rows.h"

/* It is R'R, where R's rows are (row - center) scale, times the root of their share of the weight.
 */
typedef struct icai_implicit {
    icai_rows *rows;
    icai_mat center;
    icai_mat scale;

    /* If present, a map with white outputs, and its product. Maps in its span need no pass. */
    icai_mat white;
    icai_mat white_product;

    /* If present, those roots, and this is R R' instead: `rows` are the table's columns. */
    icai_mat roots;
} icai_implicit;

/* R R', which has the same eigenvalues but for zeros. The rows must be in memory, on one rank. */
icai_implicit icai_gram_of_rows(icai_call *call, const icai_implicit *covariance);

/* map R, for the R of such a Gram matrix. */
icai_mat icai_combine_rows(icai_call *call, const icai_implicit *gram, icai_mat map);

/* The matrix itself, in double. */
icai_mat icai_formed(icai_call *call, const icai_implicit *covariance);

/* map times a symmetric matrix, on the call's threads. */
icai_mat icai_formed_product(icai_call *call, icai_mat symmetric, icai_mat map);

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
