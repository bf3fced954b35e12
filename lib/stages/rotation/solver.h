/* What a rotation method supplies: a way to improve an unmixing of a white signal. */
#ifndef ICAI_SOLVER_H
#define ICAI_SOLVER_H

#include "pass/score.h"

/* E[log cosh y] for a standard Gaussian y, by quadrature. */
constexpr double ICAI_GAUSSIAN_LOGCOSH = 0.374567207491438;

/* Its deviation, less the part that fixing y's variance removes: with G = log cosh y, sqrt(Var G
 * - Cov(G, y^2)^2 / 2), by quadrature. */
constexpr double ICAI_LOGCOSH_DEVIATION = 0.0795479;

/* A tolerance that float32 passes can reach, and over ten times the 100 to 150 steps that 64
 * channels of EEG take. */
constexpr double ICAI_DEFAULT_TOLERANCE = 1e-5;
constexpr int64_t ICAI_DEFAULT_LIMIT = 2000;

typedef struct icai_goal {
    double tolerance;
    int64_t limit;  /* on the solution's iterations, those already taken included */
    bool on_sample; /* a larger sample, or all the rows, will follow */
    bool to_noise;  /* no tolerance was given, so a long descent may end in the sampling noise */
    bool never_anneal;
} icai_goal;

static inline icai_goal icai_loosened(icai_goal goal, double tolerance)
{
    goal.tolerance = goal.tolerance > tolerance ? goal.tolerance : tolerance;
    return goal;
}

/* How far the search has got. Methods read the phase, and only search.c changes it:
 *
 *     UNSTARTED -> SEARCHING <-> REFINING -> VERIFIED        or GIVEN throughout
 *                      '-> ANNEALING -'
 */
typedef enum icai_phase {
    ICAI_UNSTARTED, /* `w` holds nothing */
    ICAI_SEARCHING, /* `w` is random, or many of its outputs still look Gaussian */
    ICAI_ANNEALING, /* a sample's outputs were dependent, so the search goes on in more rows */
    ICAI_REFINING,  /* `w` is near an optimum, which the third moments may yet refute */
    ICAI_VERIFIED,  /* they have not, and more rows will not change that */
    ICAI_GIVEN      /* `w` began as the caller's, who wants the method alone */
} icai_phase;

/* What one run of a method has seen. */
typedef enum icai_outcome { ICAI_FOUND_SOURCES, ICAI_STILL_GAUSSIAN, ICAI_DEPENDENT } icai_outcome;

/* Means over the rows for each output, at variance 1. */
typedef struct icai_output_stats {
    bool current; /* they are those of `w` */
    icai_mat logcosh;
    icai_mat fourth;
} icai_output_stats;

/* Solvers write into these matrices in place, so a solution outlives their scratch. */
typedef struct icai_solution {
    icai_mat w;
    icai_phase phase;
    int64_t iterations;
    double loss; /* comparable between starts */
    double residual;
    icai_mat residuals; /* for each output; all 0 if the method does not tell them apart */
    bool converged;
    bool shared_scale; /* the outputs grow and shrink together, under any rotation */
    bool annealed;
    double sampling_noise; /* of the residual, if that is what ended the descent; else 0 */
    int tails;             /* the sign of kurtosis that the method needs of every source, or 0 */
    icai_output_stats outputs;
    icai_mat gaussian_like; /* once the search has ended: see gaussian.h */
    icai_mat stability;     /* absent after a single start */
    icai_mat recurrence;    /* absent but after a consensus */
} icai_solution;

typedef struct icai_method {
    icai_outcome (*solve)(icai_call *call, icai_signal *signal, icai_goal goal,
                          icai_solution *solution);
    double tolerance; /* the defaults */
    int64_t limit;
    bool orthogonal;
    bool unsampled;          /* it gains nothing from solving a sample first */
    bool by_spectra;         /* it tells sources apart by those, and not by their densities */
    int64_t most_components; /* unless 0 */
} icai_method;

icai_solution icai_new_solution(icai_call *call, int64_t components);

/* Copies into the matrices that `to` already has. */
void icai_copy_solution(icai_solution *to, icai_solution from);

/* Takes `residual` and `residuals` from a gradient that has a row for each output. */
void icai_keep_residuals(icai_solution *solution, icai_mat gradient);

/* Takes `outputs` from scores of log cosh at orthonormal rows; they then cost no pass. */
void icai_keep_output_stats(icai_solution *solution, const icai_scores *scores);

/* Makes `outputs` current. */
void icai_update_output_stats(icai_call *call, icai_signal *signal, icai_solution *solution);

/* One run of a method, from where the solution is. */
icai_outcome icai_run_method(icai_call *call, const icai_method *method, icai_signal *signal,
                             icai_goal goal, double share, icai_solution *solution);

#endif
