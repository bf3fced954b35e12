/* Ridge regression from moments, with the penalty that the option gives or that has the greatest
 * evidence under a Gaussian prior on the slopes. */
#ifndef ICAI_RIDGE_H
#define ICAI_RIDGE_H

#include "linalg/tridiagonal.h"
#include "pass/moments.h"

/* A direction with less than this share of the largest variance is rounding: the default rank
 * tolerance, squared. */
constexpr double ICAI_NULL_VARIANCE = 1e-12;

/* A vector has an entry for each criterion. */
typedef struct icai_ridge_fit {
    icai_mat slopes;    /* criteria by variables */
    icai_mat penalties; /* each is added to the diagonal of x's covariance */
    icai_mat shrinkage; /* what each adds to its criterion's mean square error, in the objective */
    double complexity;  /* what the slopes cost in log evidence, over all the criteria */
    double freedom;     /* their effective number, over all the criteria */
} icai_ridge_fit;

/* `x` is the covariance of x, `cross` that of the criteria with x, and `rows` their number. */
icai_ridge_fit icai_ridge(icai_call *call, const icai_tridiagonal *x, icai_mat cross,
                          icai_mat variances, double rows);

/* The same for what the slopes `prior` leave of the criteria. The penalty is on the departures from
 * those. */
icai_ridge_fit icai_ridge_about(icai_call *call, const icai_moments *moments, icai_mat prior,
                                double rows);

/* (-slopes, I): the map from a row to its errors. */
icai_mat icai_error_map(icai_call *call, icai_mat slopes);

#endif
