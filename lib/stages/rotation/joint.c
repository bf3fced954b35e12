#include "stages/rotation/joint.h"

#include "core/progress.h"
#include "core/ranks.h"
#include "linalg/orthogonal.h"

#include <float.h>
#include <math.h>

/* Well separated sources are done in fewer sweeps than this. Others converge at a steady rate,
 * which turning too far improves: on 32 channels of EEG, SOBI takes 141 sweeps with a factor of 1,
 * 65 with 1.4, 41 with 1.6 and 53 with 1.8. No factor under 2 can raise the loss. */
constexpr int64_t PLAIN_SWEEPS = 10;
constexpr double OVER_RELAXATION = 1.6;

/* A pair whose turning changes the loss by under this share of it has only rounding to go by. */
constexpr double FLAT = 1e3 * DBL_EPSILON;

/* Entries to turn between two looks at the clock: some tens of microseconds. */
constexpr int64_t WORK_BETWEEN_CHECKS = 1 << 17;

icai_stack icai_new_stack(icai_call *call, int64_t size, int64_t matrices)
{
    int64_t depth = icai_round_up(matrices, ICAI_MOST_LANES);
    return (icai_stack){ICAI_NEW(call, double, size *(size + 1) / 2 * depth), size, depth};
}

void icai_begin_jointly(icai_call *call, icai_signal *signal, icai_goal goal,
                        icai_solution *solution)
{
    const icai_options *options = call->options;
    bool single = options->restarts.integer == 1 && !options->consensus.integer;
    icai_assign(solution->w, single && solution->phase == ICAI_SEARCHING
                                 ? icai_identity(call, solution->w.rows)
                                 : icai_orthonormal(call, solution->w));
    if (options->precision.automatic && goal.tolerance < ICAI_JOINT_TOLERANCE)
        signal->precision = ICA_FLOAT64;
}

static double loss_of(const icai_stack *stack)
{
    double sum = 0;
    for (int64_t i = 0; i < stack->size; i++) {
        icai_mat entry = icai_mat_over(icai_stack_entry(stack, i, i), 1, stack->depth);
        sum += icai_dot(entry, entry);
    }
    return -sum;
}

static void turn_rows(double *restrict a, double *restrict b, int64_t count, double c, double s)
{
    for (int64_t j = 0; j < count; j++) {
        double first = a[j];
        a[j] = c * first + s * b[j];
        b[j] = c * b[j] - s * first;
    }
}

/* Turns each pair by `factor` times its best angle, if that is above `least`, and keeps each
 * output's largest angle as its residual. */
static void sweep(icai_call *call, const icai_stack *stack, double factor, double least,
                  icai_solution *solution)
{
    const icai_kernels *kernels = icai_kernels_for(call->ctx, ICA_FLOAT64);
    icai_mat w = solution->w;
    double *largest = solution->residuals.values, flat = FLAT * fabs(solution->loss);
    icai_fill(solution->residuals, 0);
    int64_t work = 0;
    for (int64_t p = 0; p < w.rows; p++)
        for (int64_t q = p + 1; q < w.rows; q++) {
            icai_plane_sums sums = kernels->plane_sums(stack, p, q);
            double x = sums.on - sums.off, y = 2 * sums.mixed;
            double angle = fabs(x) + fabs(y) > flat ? atan2(y, x) / 4 : 0;
            largest[p] = fmax(largest[p], fabs(angle));
            largest[q] = fmax(largest[q], fabs(angle));
            if (factor * fabs(angle) <= least)
                continue;
            double c = cos(factor * angle), s = sin(factor * angle);
            kernels->turn_plane(stack, p, q, c, s);
            turn_rows(&ICAI_AT(w, p, 0), &ICAI_AT(w, q, 0), w.cols, c, s);
            if ((work += stack->size * stack->depth) > WORK_BETWEEN_CHECKS) {
                work = 0;
                icai_heartbeat(call);
                icai_stop_if_cancelled(call);
            }
        }
    solution->residual = icai_largest_magnitude(solution->residuals);
}

void icai_diagonalise_jointly(icai_call *call, icai_stack stack, icai_goal goal,
                              icai_solution *solution)
{
    if (!icai_is_finite(
            icai_mat_over(stack.values, stack.size * (stack.size + 1) / 2, stack.depth)))
        icai_fail(call, ICA_ERR_NUMERIC, "a sum over the rows overflowed");
    solution->loss = loss_of(&stack);
    for (int64_t taken = 0;; taken++, solution->iterations++) {
        bool last = solution->iterations >= goal.limit;
        double factor = last ? 0 : taken < PLAIN_SWEEPS ? 1 : OVER_RELAXATION;
        sweep(call, &stack, factor, goal.tolerance / 2, solution);
        solution->loss = loss_of(&stack);
        icai_report(call, solution->iterations, solution->loss, solution->residual, goal.tolerance);
        if (last || (solution->residual <= goal.tolerance && goal.tolerance > 0))
            break;
    }
    /* The ranks' kernels may have rounded differently. */
    double iterations = (double)solution->iterations;
    icai_agree(call, solution->w.values, stack.size * stack.size);
    icai_agree(call, solution->residuals.values, stack.size);
    icai_agree(call, &solution->loss, 1);
    icai_agree(call, &iterations, 1);
    solution->residual = icai_largest_magnitude(solution->residuals);
    solution->iterations = (int64_t)iterations;
    solution->converged = solution->residual <= goal.tolerance && goal.tolerance > 0;
}
