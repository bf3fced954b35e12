/* Orthogonal matrices and inverse roots. */
#ifndef ICAI_ORTHOGONAL_H
#define ICAI_ORTHOGONAL_H

#include "linalg/dense.h"

/* The nearest matrix with orthonormal rows: U V' of the SVD. Cheap if `a` is nearly one. */
icai_mat icai_orthonormal(icai_call *call, icai_mat a);

/* One step towards that, for two products. It squares the error of singular values that are within
 * a half of their root mean square. */
icai_mat icai_more_orthonormal(icai_call *call, icai_mat a);

/* vectors' diag(values^-1/2) vectors: of all whiteners, the one that turns the data least. */
icai_mat icai_inverse_root(icai_call *call, icai_eigen covariance);

/* diag(values^-1/2) vectors, for the leading `count`: the whitener along the principal axes. */
icai_mat icai_principal_whitener(icai_call *call, icai_eigen covariance, int64_t count);

/* The eigenvalues and vectors of a a', with at least half their digits even if they are small.
 */
icai_eigen icai_left_axes(icai_call *call, icai_mat a);

/* How many of the leading values exceed `floor`. */
int64_t icai_count_above(icai_mat descending, double floor);

/* The largest entry of |a - I|. */
double icai_distance_from_identity(icai_mat a);

/* Removes from the rows of `a` their parts along the orthonormal rows of `basis`. */
icai_mat icai_deflated(icai_call *call, icai_mat a, icai_mat basis);

icai_mat icai_row_lengths(icai_call *call, icai_mat a);

/* Each row scaled to length 1; a row of zeros stays so. */
icai_mat icai_unit_rows(icai_call *call, icai_mat a);

#endif
