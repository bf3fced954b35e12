/* A block-diagonal guess at the Hessian of AMICA's loss: a pair for each two entries of a step in
 * W, and Fisher's information for each source's shape. */
#ifndef ICAI_AMICA_CURVATURE_H
#define ICAI_AMICA_CURVATURE_H

#include "linalg/history.h"
#include "stages/rotation/amica_likelihood.h"

typedef struct icai_curvature {
    int64_t sources;
    icai_mat sizes;
    icai_mat pairs;       /* a square for each model, one under another */
    icai_mat information; /* as in icai_likelihood */
    icai_mat inverses;    /* of its damped blocks, without the parameters that are blocked */
    int *blocked;         /* a bit for each of those, for each source; -1 if the inverse is stale */
} icai_curvature;

icai_curvature icai_new_curvature(icai_call *call, icai_mixture like);

/* From a likelihood that has the information. */
void icai_measure_curvature(icai_curvature *curvature, const icai_likelihood *likelihood);

/* The quasi-Newton step. It leaves alone the parameters that press on their bounds. */
icai_mixture icai_amica_step(icai_call *call, icai_curvature *curvature, const icai_history *past,
                             icai_mixture at, icai_mixture gradient);

#endif
