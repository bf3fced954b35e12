#include "stages/projection/evidence.h"

#include "core/progress.h"
#include "core/ranks.h"

#include <float.h>
#include <math.h>

/* Two variances that differ by less than their rounding differ by that. */
static double log_gap(double larger, double smaller)
{
    return log(fmax(larger - smaller, DBL_EPSILON * larger));
}

/* For each order k under d, the Laplace approximation to the log evidence for probabilistic PCA
 * (Minka 2000, equation 30). Its Hessian has a factor n (l_i - l_j) (1 / L_j - 1 / L_i) for each
 * i < j with i among the first k, where L_j is l_j there, and the noise variance after. */
static void fill_evidence(icai_call *call, const double *l, int64_t d, double n, icai_mat evidence)
{
    double *rest = ICAI_NEW(call, double, d + 1); /* the sum of l from each place on */
    for (int64_t j = d - 1; j >= 0; j--)
        rest[j] = rest[j + 1] + l[j];
    double prior = 0, logs = 0, hessian = 0;
    for (int64_t k = 1; k < d; k++) {
        int64_t last = k - 1;
        double half = (double)(d - last) / 2, left = (double)(d - k), noise = rest[k] / left;
        prior += lgamma_r(half, &(int){}) - half * log(M_PI) - M_LN2;
        logs += log(l[last]);
        for (int64_t j = 0; j < d; j++)
            hessian += j < last   ? log_gap(1 / l[last], 1 / l[j])
                       : j > last ? log_gap(l[last], l[j])
                                  : 0;
        double with_noise = 0;
        for (int64_t i = 0; i < k; i++)
            with_noise += left * log_gap(1 / noise, 1 / l[i]);
        double angles = (double)(d * k) - (double)(k * (k + 1)) / 2;
        evidence.values[last] = prior - n / 2 * (logs + left * log(noise)) +
                                (angles + (double)k) / 2 * log(2 * M_PI / n) -
                                (hessian + with_noise) / 2;
        icai_heartbeat(call);
        icai_stop_if_cancelled(call);
    }
    icai_agree(call, evidence.values, evidence.cols);
}

static icai_mat new_curve(icai_call *call, int64_t points)
{
    icai_mat curve = icai_zeros(call, 2, points);
    for (int64_t k = 0; k < points; k++)
        curve.values[k] = (double)(k + 1);
    return curve;
}

static int64_t order_by_evidence(icai_call *call, const icai_column_stats *stats,
                                 icai_mat variances, ica_model *draft)
{
    int64_t rank = variances.cols, columns = stats->varying_variables;
    draft->order_curve = new_curve(call, rank - 1);
    if (rank == 1)
        return 1;
    for (int64_t j = 0; j < rank; j++)
        variances.values[j] =
            fmax(variances.values[j], DBL_EPSILON * DBL_EPSILON * variances.values[0]);
    /* With more columns than rows, the variances are those of the transpose, but for a factor. */
    bool wide = stats->used <= columns;
    icai_mat evidence = icai_row(draft->order_curve, 1);
    fill_evidence(call, variances.values, rank,
                  fmax(stats->observations, wide ? (double)columns : 0), evidence);
    int64_t order = 1 + icai_descending_order(call, evidence)[0];
    /* Noise would fill the rank, but for a few columns that are made from the others. */
    int64_t room = icai_min(columns, stats->used - 1);
    bool noiseless = rank < room && (2 * rank <= room || order == rank - 1);
    return noiseless ? rank : order;
}

static int64_t order_by_share(icai_call *call, icai_mat variances, double share, ica_model *draft)
{
    draft->order_curve = new_curve(call, variances.cols);
    double whole = icai_sum(variances), sum = 0;
    int64_t order = 1;
    for (int64_t k = 0; k < variances.cols; k++) {
        sum += variances.values[k];
        ICAI_AT(draft->order_curve, 1, k) = sum / whole;
        order += sum / whole < share;
    }
    return order;
}

bool icai_order_is_by_variances(const icai_options *options)
{
    return icai_is(&options->components, "mle") || icai_is_share(&options->components);
}

int64_t icai_order_by_variances(icai_call *call, const icai_column_stats *stats, icai_mat variances,
                                ica_model *draft)
{
    const icai_setting *asked = &call->options->components;
    variances = icai_copy(call, variances);
    int64_t order = icai_is_share(asked) ? order_by_share(call, variances, asked->real, draft)
                                         : order_by_evidence(call, stats, variances, draft);
    draft->chosen_order = icai_scalar(call, (double)order);
    return order;
}
