/* The determinant without LAPACK, so that a task on a worker need not wait for it. */
#ifndef ICAI_SMALL_DETERMINANT_H
#define ICAI_SMALL_DETERMINANT_H

#include "linalg/matrix.h"

/* Up to this order, plain loops take about as long as LAPACK's unblocked routine. */
enum { ICAI_SMALL_DETERMINANT = 64 };

/* Gaussian elimination in place, on a matrix without gaps, which leaves the pivots on its diagonal.
 */
void icai_eliminate_small(icai_mat a);

#endif
