#include "linalg/history.h"

#include <math.h>

icai_history icai_new_history(icai_call *call, int64_t rows, int64_t cols)
{
    icai_history past = {};
    for (int64_t k = 0; k < ICAI_HISTORY; k++) {
        double *room = icai_raw_scratch(call, 2 * rows * cols, sizeof *room);
        past.steps[k] = icai_mat_over(room, rows, cols);
        past.changes[k] = icai_mat_over(room + rows * cols, rows, cols);
    }
    return past;
}

void icai_remember(icai_history *past, icai_mat step, icai_mat change)
{
    double product = icai_dot(step, change);
    if (!(product > 0))
        return;
    int64_t place = past->next++ % ICAI_HISTORY;
    icai_assign(past->steps[place], step);
    icai_assign(past->changes[place], change);
    past->products[place] = product;
    past->count = icai_min(past->count + 1, ICAI_HISTORY);
}

icai_mat icai_descent_direction(icai_call *call, const icai_history *past,
                                icai_preconditioner guess, icai_mat gradient)
{
    icai_mat q = icai_scaled(call, gradient, -1);
    double along[ICAI_HISTORY];
    for (int64_t age = 0; age < past->count; age++) {
        int64_t k = (past->next - 1 - age) % ICAI_HISTORY;
        along[k] = icai_dot(past->steps[k], q) / past->products[k];
        icai_add(q, -along[k], past->changes[k]);
    }
    q = guess.divide(call, guess.hessian, q);
    if (past->count > 0 && guess.least_factor < guess.most_factor) {
        int64_t k = (past->next - 1) % ICAI_HISTORY;
        icai_mat guessed = guess.divide(call, guess.hessian, past->changes[k]);
        double factor = past->products[k] / icai_dot(past->changes[k], guessed);
        icai_scale(q, fmax(guess.least_factor, fmin(guess.most_factor, factor)));
    }
    for (int64_t age = past->count - 1; age >= 0; age--) {
        int64_t k = (past->next - 1 - age) % ICAI_HISTORY;
        icai_add(q, along[k] - icai_dot(past->changes[k], q) / past->products[k], past->steps[k]);
    }
    return q;
}
