/* Preconditioned L-BFGS on relative steps W <- (I + E + ...) W, for Fast ICA and Infomax alike
 * (Ablin, Cardoso and Gramfort 2018, "Faster independent component analysis by preconditioning with
 * Hessian approximations" and "Faster ICA under orthogonal constraint"). */
#ifndef ICAI_LBFGS_H
#define ICAI_LBFGS_H

#include "stages/rotation/solver.h"

/* The loss and its gradient with respect to E, for fixed signs. */
typedef struct icai_loss {
    double value;
    icai_mat gradient;
} icai_loss;

/* Each output's contrast enters the loss with a sign, which follows its tails as it changes. */
typedef struct icai_objective {
    icai_scores (*score)(icai_call *call, icai_signal *signal, icai_mat w, bool curvature);
    icai_mat (*signs)(icai_call *call, icai_mat w, const icai_scores *scores);
    icai_loss (*loss)(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs);

    /* A positive guess at the Hessian, in any form of the same shape as E; and its inverse. */
    icai_mat (*hessian)(icai_call *call, icai_mat w, const icai_scores *scores, icai_mat signs);
    icai_mat (*precondition)(icai_call *call, icai_mat hessian, icai_mat gradient);

    icai_mat (*move)(icai_call *call, icai_mat w, icai_mat step);
    bool rescaled; /* the guess gives only the Hessian's shape, and the last step its size */
    bool gives_output_stats; /* its scores are those of log cosh, at orthonormal rows */
} icai_objective;

void icai_minimise(icai_call *call, const icai_objective *objective, icai_signal *signal,
                   icai_goal goal, icai_solution *solution);

/* E[g'(y)] E[y^2] - E[y g(y)] for each output: 0 for a Gaussian, and with log cosh positive for
 * heavy tails. Then the signs of those plus a bias; then both steps, with no bias. */
icai_mat icai_tails(icai_call *call, icai_mat w, const icai_scores *scores);
icai_mat icai_signs_of(icai_call *call, icai_mat tails, double bias);
icai_mat icai_tail_signs(icai_call *call, icai_mat w, const icai_scores *scores);

#endif
