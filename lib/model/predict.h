/* Predicting the criteria from x. */
#ifndef ICAI_PREDICT_H
#define ICAI_PREDICT_H

#include "model/affine.h"

/* Given the sources in columns 1 to N of `basis`, fills in the rest: a column of ones before them,
 * and after them each power from 2 to `degree`. The sources are clipped to `range` in the powers,
 * so that a far row is extrapolated only linearly. */
void icai_pursuit_basis(icai_mat range, int64_t degree, int64_t rows, double *basis);

/* The mean square error of each criterion, times its `scale` squared. */
icai_mat icai_prediction_errors(icai_call *call, const ica_model *model, icai_rows *rows,
                                icai_mat scale);

#endif
