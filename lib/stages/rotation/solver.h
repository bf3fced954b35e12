/* What a rotation method supplies: a way to improve an unmixing of a white signal. */
#ifndef ICAI_SOLVER_H
#define ICAI_SOLVER_H

#include "pass/signal.h"

/* E[log cosh y] for a standard Gaussian y. */
#define ICAI_GAUSSIAN_LOGCOSH 0.374567207491438

/* Its deviation, less the part that fixing y's variance removes. */
#define ICAI_LOGCOSH_DEVIATION 0.0795479

typedef struct icai_goal {
    double tolerance;
    int64_t limit;  /* on the solution's iterations, those already taken included */
    bool coarse;    /* a larger sample, or all the rows, will follow */
    bool searching; /* the start is random, or has yet to leave the noise */
} icai_goal;

static inline icai_goal icai_loosened(icai_goal goal, double tolerance)
{
    goal.tolerance = goal.tolerance > tolerance ? goal.tolerance : tolerance;
    return goal;
}

/* Solvers write into these matrices in place, so a solution outlives their scratch. */
typedef struct icai_solution {
    icai_mat w;
    int64_t iterations;
    double loss; /* comparable between starts */
    double residual;
    bool converged;
    bool lost;   /* many outputs are still as Gaussian as random ones */
    bool vetted; /* by the third moments, for good */
    int tails;   /* the sign of kurtosis that the method needs of every source, or 0 */

    /* Means of log cosh and the fourth power of the unit-variance outputs, if `described`. */
    bool described;
    icai_mat logcosh;
    icai_mat fourth;

    icai_mat stability; /* absent after a single start */
} icai_solution;

typedef struct icai_method {
    void (*solve)(icai_call *call, icai_signal *signal, icai_goal goal, icai_solution *solution);
    double tolerance; /* the defaults */
    int64_t limit;
    bool orthogonal;
    bool unsampled; /* it gains nothing from solving a sample first */
} icai_method;

icai_solution icai_new_solution(icai_call *call, int64_t components);

/* Copies into the matrices that `to` already has. */
void icai_adopt(icai_solution *to, icai_solution from);

/* Takes the description from scores of log cosh at orthonormal rows; it then costs no pass. */
void icai_describe_from(icai_solution *solution, const icai_scores *scores);

/* Makes sure of the description. */
void icai_describe(icai_call *call, icai_signal *signal, icai_solution *solution);

/* One run of a method, from where the solution is. */
void icai_run_method(icai_call *call, const icai_method *method, icai_signal *signal,
                     icai_goal goal, double share, icai_solution *solution);

/* Solves from the given start or, if that is absent, coarse to fine from the best of `restarts`
 * random ones. `share` is that of the call's progress. */
icai_solution icai_solve_signal(icai_call *call, const icai_method *method, icai_signal signal,
                                icai_mat start, int64_t limit, double share);

#endif
