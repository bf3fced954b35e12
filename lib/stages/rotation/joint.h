/* The rotation that makes many symmetric matrices as nearly diagonal as they can be, by Jacobi's
 * method (Cardoso and Souloumiac 1996). */
#ifndef ICAI_JOINT_H
#define ICAI_JOINT_H

#include "stages/rotation/solver.h"

/* On angles, in radians. */
constexpr double ICAI_JOINT_TOLERANCE = 1e-6;

/* Matrices of zeros. */
icai_stack icai_new_stack(icai_call *call, int64_t size, int64_t matrices);

/* Makes the start orthonormal, and gives the signal the precision that the goal needs. A single
 * start is the signal itself, so that no seed matters. */
void icai_begin_jointly(icai_call *call, icai_signal *signal, icai_goal goal,
                        icai_solution *solution);

/* Turns the stack, which belongs to the solution's outputs, and the solution with it. An iteration
 * is a sweep over the pairs of outputs, and the residual is the largest angle that one called for.
 * The loss is minus the sum of the diagonals' squares. */
void icai_diagonalise_jointly(icai_call *call, icai_stack stack, icai_goal goal,
                              icai_solution *solution);

#endif
