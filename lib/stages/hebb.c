#include "stages/hebb.h"

#include "core/progress.h"
#include "linalg/dense.h"
#include "pass/gather.h"

#include <math.h>

/* Rows to learn from. On four Laplace sources, a third of this leaves a residual of 0.011, this
 * 0.002 and three times it 0.0006; the sources are as accurate in each case. */
enum { UPDATES = 50000 };

/* The step starts at FIRST_STEP over the inputs' mean square. A third or three times that, or
 * three times STEPS_TO_HALVE, leaves 2 to 5 times the residual; a third of it does as well. */
constexpr double FIRST_STEP = 0.05;
constexpr double STEPS_TO_HALVE = 500;

/* Over |v|^2, it keeps one long row from throwing W out of bounds. On Laplace sources it makes
 * no difference from 0.17 to 1.5. */
constexpr double STEP_CAP = 0.5;

/* So that reading the clock costs little beside the updates. */
constexpr int64_t ROWS_BETWEEN_CHECKS = 64;

typedef struct training_set {
    icai_mat inputs;
    icai_mat weights;
} training_set;

/* No more rows than the rule could visit. */
static training_set gather_training_set(icai_call *call, const icai_signal *signal)
{
    const icai_part *part = &signal->part;
    if (part->rows->read || call->ranks.size > 1)
        icai_fail(call, ICA_ERR_OPTION, "option online needs the rows in memory, on one process");
    icai_rows sample = icai_sample(call, part->rows, (int64_t)(signal->effective / UPDATES));
    icai_mat all = icai_gather(call, &sample), weights = icai_col(all, all.cols - 1);
    icai_mat rows = icai_col_range(all, 0, signal->scale.cols);
    for (int64_t j = 0; j < rows.rows; j++)
        icai_add(icai_row(rows, j), -1, icai_col_range(signal->center, 0, rows.cols));
    if (part->rule) {
        icai_mat u = icai_col(icai_tabulate_memberships(call, &sample, part->rule), part->cluster);
        for (int64_t j = 0; j < u.cols; j++)
            ICAI_AT(weights, 0, j) *= pow(ICAI_AT(u, 0, j), fmax(1, part->rule->fuzzifier));
    }
    icai_mat map = icai_scale_rows_cols(call, ICAI_NONE, signal->whitener, signal->scale);
    return (training_set){icai_product_t(call, rows, map), weights};
}

/* Each row appears in proportion to its weight, so equal rows appear once each; then a shuffle. */
static void plan_epoch(icai_random *random, icai_mat weights, int64_t count, int64_t *plan)
{
    double spacing = icai_sum(weights) / (double)count, reached = ICAI_AT(weights, 0, 0);
    double phase = icai_uniform(random);
    for (int64_t i = 0, row = 0; i < count; i++) {
        while (reached <= ((double)i + phase) * spacing && row + 1 < weights.cols)
            reached += ICAI_AT(weights, 0, ++row);
        int64_t place = (int64_t)(icai_uniform(random) * (double)(i + 1));
        plan[i] = plan[place];
        plan[place] = row;
    }
}

static void learn_row(icai_neuron neuron, icai_mat v, double step, icai_mat w, double *g,
                      icai_mat error)
{
    icai_assign(error, v);
    for (int64_t i = 0; i < w.rows; i++) {
        double y = icai_dot(icai_row(w, i), v);
        g[i] = neuron == ICAI_LINEAR ? y : neuron == ICAI_SUB_GAUSSIAN ? tanh(y) : y - tanh(y);
        icai_add(error, -g[i], icai_row(w, i));
    }
    for (int64_t i = 0; i < w.rows; i++)
        icai_add(icai_row(w, i), step * g[i], error);
}

int64_t icai_learn_online(icai_call *call, const icai_signal *signal, icai_neuron neuron,
                          int64_t most_epochs, icai_mat w)
{
    training_set set = gather_training_set(call, signal);
    int64_t count = 0;
    double power = 0;
    for (int64_t j = 0; j < set.inputs.rows; j++) {
        icai_mat v = icai_row(set.inputs, j);
        count += ICAI_AT(set.weights, 0, j) > 0;
        power += ICAI_AT(set.weights, 0, j) * icai_dot(v, v) / (double)v.cols;
    }
    if (count == 0 || power == 0)
        return 0;
    power /= icai_sum(set.weights);
    int64_t epochs = icai_min(most_epochs, icai_divide_up(UPDATES, count)), done = 0;
    int64_t *plan = ICAI_NEW(call, int64_t, count);
    double *g = ICAI_NEW(call, double, w.rows);
    icai_mat error = icai_zeros(call, 1, w.cols);
    for (int64_t epoch = 0; epoch < epochs; epoch++) {
        plan_epoch(&call->random, set.weights, count, plan);
        for (int64_t i = 0; i < count; i++, done++) {
            icai_mat v = icai_row(set.inputs, plan[i]);

            double step = fmin(FIRST_STEP / power / (1 + (double)done / STEPS_TO_HALVE),
                               STEP_CAP / icai_dot(v, v));
            learn_row(neuron, v, step, w, g, error);
            if (done % ROWS_BETWEEN_CHECKS == 0) {
                icai_heartbeat(call);
                icai_stop_if_cancelled(call);
            }
        }
    }
    return epochs;
}
