/* A symmetric matrix brought to tridiagonal form, in which it can be solved with any shift of its
 * diagonal in linear time. That is what trying many ridge penalties needs. */
#ifndef ICAI_TRIDIAGONAL_H
#define ICAI_TRIDIAGONAL_H

#include "linalg/dense.h"

/* symmetric = basis' T basis, with orthonormal rows in `basis`. */
typedef struct icai_tridiagonal {
    icai_mat diagonal;
    icai_mat beside; /* entry i joins i - 1 and i; the first is 0 */
    icai_mat basis;
} icai_tridiagonal;

icai_tridiagonal icai_tridiagonal_of(icai_call *call, icai_mat symmetric);

/* Eigenvalues are such a form too. */
icai_tridiagonal icai_diagonal_form(icai_call *call, icai_eigen eigen);

/* Shifts that are tried together, so that their divisions overlap. */
enum { ICAI_SHIFTS = 8 };

typedef struct icai_shifted {
    double quadratic[ICAI_SHIFTS];       /* b' (T + shift)^-1 b */
    double log_determinant[ICAI_SHIFTS]; /* of I + T / shift */
} icai_shifted;

/* T must be positive semidefinite up to rounding, and each shift above that rounding. */
icai_shifted icai_try_shifts(const icai_tridiagonal *t, const double *b,
                             const double shifts[ICAI_SHIFTS]);

/* Replaces b by (T + shift)^-1 b. */
void icai_solve_shifted(icai_call *call, const icai_tridiagonal *t, double shift, double *b);

#endif
