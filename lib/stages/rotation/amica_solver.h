/* Maximising AMICA's likelihood, by L-BFGS on all its parameters at once. */
#ifndef ICAI_AMICA_SOLVER_H
#define ICAI_AMICA_SOLVER_H

#include "stages/rotation/amica_likelihood.h"
#include "stages/rotation/solver.h"

/* The solver writes into these matrices in place. */
typedef struct icai_amica_fit {
    icai_mixture mixture;
    icai_likelihood likelihood; /* at the mixture, without the costs or the information */
    double floor;               /* as in icai_likelihood_request */
    bool shapes_only;           /* W stays as it is */
    icai_mat held;              /* unless absent, 1 for each model that stays as it is */
    int64_t iterations;
    double residual;
    bool converged;
} icai_amica_fit;

/* Not yet evaluated, and rejecting no row. */
icai_amica_fit icai_new_amica_fit(icai_call *call, icai_mixture start);

/* Goes on until ten steps together gain less than the tolerance, for each row and source. Near rho
 * = 1 the gradient never vanishes, so it cannot be the test. `share` is that of the progress. */
void icai_improve_fit(icai_call *call, icai_signal *signal, icai_goal goal, double share,
                      icai_amica_fit *fit);

/* From now on, rejects the rows whose log-likelihood is this many deviations under the mean of
 * those that are now kept. It does nothing once half the weight is rejected. */
void icai_raise_floor(icai_call *call, icai_signal *signal, double deviations, icai_amica_fit *fit);

#endif
