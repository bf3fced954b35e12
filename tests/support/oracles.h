/* The methods' formulas in plain loops, to check what the library reports about itself. */
#ifndef ORACLES_H
#define ORACLES_H

#include "algebra.h"

/* A contrast of Fast ICA: its option's word, its score g and the derivative of g. */
typedef struct contrast {
    const char *name;
    double (*score)(double);
    double (*derivative)(double);
} contrast;

enum { LOGCOSH, KURTOSIS, EXP, CONTRASTS };
extern const contrast contrasts[CONTRASTS];

/* E[g(s) s'] - diag E[g'(s)]: a fixed-point step, in the coordinates of white sources. */
matrix fixed_point_step(matrix sources, matrix weights, const contrast *measure);

/* Half the largest asymmetry of that step, its rows signed by their diagonal. */
double fastica_residual(matrix sources, matrix weights, const contrast *measure);

/* The largest off-diagonal entry of Infomax's relative gradient, with each source at the scale
 * that its density prefers. */
double infomax_residual(matrix sources, matrix weights, int extended);

/* The orthogonal matrix nearest to a square one. */
matrix nearest_rotation(matrix square);

matrix kurtosis_of(matrix values, matrix weights);

/* Each row's sum of squares, as one column. */
matrix squared_lengths(matrix m);

/* Rows by clusters: squared distances to the varieties that the columns of `weights` fit. */
matrix variety_distances(matrix x, matrix weights, int64_t components);

matrix softmax(matrix exponents);

/* The mean over the rows of the sum of u log u. */
double mean_entropy_term(matrix memberships);

#endif
