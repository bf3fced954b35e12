/* What L-BFGS remembers, and the direction that follows from it (Nocedal and Wright, "Numerical
 * Optimization", 7.2). */
#ifndef ICAI_HISTORY_H
#define ICAI_HISTORY_H

#include "linalg/matrix.h"

/* Steps that are remembered. On recordings, Infomax's work is the same from 7 to 60. */
enum { ICAI_HISTORY = 20 };

/* The latest steps, and the change of the gradient over each, in a ring. */
typedef struct icai_history {
    icai_mat steps[ICAI_HISTORY];
    icai_mat changes[ICAI_HISTORY];
    double products[ICAI_HISTORY];
    int64_t count; /* setting it to 0 forgets them */
    int64_t next;
} icai_history;

/* An empty one, for steps of this shape. */
icai_history icai_new_history(icai_call *call, int64_t rows, int64_t cols);

/* Ignores a step along which the loss did not curve upwards. */
void icai_remember(icai_history *past, icai_mat step, icai_mat change);

/* The inverse of a positive guess at the Hessian. The last step corrects its size by a factor
 * between these bounds. */
typedef struct icai_preconditioner {
    icai_mat (*divide)(icai_call *call, const void *hessian, icai_mat gradient);
    const void *hessian;
    double least_factor, most_factor;
} icai_preconditioner;

/* The two-loop recursion: minus the gradient, over the guess as the history has corrected it. */
icai_mat icai_descent_direction(icai_call *call, const icai_history *past,
                                icai_preconditioner guess, icai_mat gradient);

#endif
