#include "pass/examination.h"

#include "linalg/orthogonal.h"
#include "pass/distant.h"

#include <math.h>

/* A gap is a doubling of the distance that at least this share of the rows beyond it survive. Even
 * Cauchy tails lose half. With many rows, the root of 2 is gap enough: Cauchy tails then keep 0.71.
 */
constexpr double SURVIVING = 0.8;

/* Blinks and heartbeats come this far, with a shallow gap before them. So nearer rows raise a doubt
 * only as a pop, or if the gap's first shell holds under this share of the rows beyond. */
constexpr double NATURAL_REACH = 64;
constexpr double EMPTY = 0.03;

/* Beside the variance of the sound rows in the same direction. A row that two sources share
 * has then given them a correlation of a third. */
constexpr double HARMFUL = 0.5;

/* The shell where the bulk's tail ends and a gap begins; ICAI_SHELLS if there is none. */
static int64_t find_gap(const icai_shells *shells, double rows, double weight)
{
    double beyond[ICAI_SHELLS + 2] = {}, weight_beyond[ICAI_SHELLS + 1] = {};
    for (int64_t s = ICAI_SHELLS - 1; s >= 0; s--) {
        beyond[s] = beyond[s + 1] + shells->rows[s];
        weight_beyond[s] = weight_beyond[s + 1] + shells->weight[s];
    }
    for (int64_t s = 0; s < ICAI_SHELLS && beyond[s] > 0; s++) {
        if (beyond[s] > ICAI_MOST_DISTANT * rows || weight_beyond[s] > ICAI_MOST_DISTANT * weight ||
            beyond[s + (beyond[s] < ICAI_MANY_ROWS ? 2 : 1)] < SURVIVING * beyond[s])
            continue;
        while (s + 1 < ICAI_SHELLS && shells->rows[s] > shells->rows[s + 1])
            s++;
        return s;
    }
    return ICAI_SHELLS;
}

const icai_fence *icai_fence_at(icai_call *call, const icai_bulk_frame *bulk, double radius,
                                icai_mat spared_axes)
{
    icai_mat factors = icai_scale_rows_cols(call, ICAI_NONE, bulk->whitener,
                                            icai_scaled(call, bulk->scale, 1 / radius));
    return icai_new_fence(call, bulk->center, factors,
                          spared_axes.rows > 0 ? icai_product(call, spared_axes, factors)
                                               : icai_zeros(call, 0, factors.cols),
                          ICAI_NONE);
}

bool icai_find_distant_rows(icai_call *call, icai_column_stats *stats, icai_examination *exam)
{
    double unit = exam->unit = sqrt((double)exam->bulk.whitener.rows) + ICAI_LEAST_MARGIN;
    const icai_fence *metric = icai_fence_at(call, &exam->bulk, unit, ICAI_NONE);
    const icai_shells *shells = icai_count_shells(call, &stats->rows, metric);
    int64_t first = find_gap(shells, (double)stats->used, exam->weight);
    exam->gap = first < ICAI_SHELLS;
    if (!exam->gap)
        first = (int64_t)ceil(2 * log2(ICAI_FAR / unit));
    if (first >= ICAI_SHELLS)
        return false;
    exam->radius = unit * exp2((double)first / 2);
    for (int64_t s = first; s < ICAI_SHELLS; s++)
        exam->share += shells->rows[s] / (double)stats->used;
    if (exam->share == 0 || exam->share > ICAI_MOST_DISTANT)
        return false;
    icai_mat distant = icai_sample_shells(call, &stats->rows, metric, shells, first);
    exam->weights = icai_col(distant, distant.cols - 1);
    exam->r = icai_in_frame(call, &exam->bulk, distant);
    exam->z = icai_product_t(call, exam->r, exam->bulk.whitener);
    exam->lengths = icai_row_lengths(call, exam->z);
    exam->unnatural = icai_largest_magnitude(exam->lengths) >= NATURAL_REACH ||
                      shells->rows[first] < EMPTY * exam->share * (double)stats->used;
    return true;
}

/* The weighted scatter of the chosen distant rows, or of the others. */
static icai_mat scatter_of(icai_call *call, const icai_examination *exam, const bool *chosen,
                           bool wanted)
{
    icai_mat shares = icai_zeros(call, 1, exam->z.rows);
    for (int64_t j = 0; j < shares.cols; j++)
        shares.values[j] = (chosen[j] == wanted) * ICAI_AT(exam->weights, 0, j) / exam->weight;
    return icai_product(call, icai_transposed(exam->z),
                        icai_scale_rows_cols(call, shares, exam->z, ICAI_NONE));
}

bool icai_dominate(icai_call *call, const icai_examination *exam, const bool *chosen)
{
    icai_mat covariance = scatter_of(call, exam, chosen, false);
    icai_add(covariance, 1, exam->ordinary.covariance);
    icai_eigen sound = icai_eigen_of(call, covariance);
    for (int64_t k = 0; k < sound.values.cols; k++)
        sound.values.values[k] = fmax(sound.values.values[k], 1);
    icai_mat whitener = icai_principal_whitener(call, sound, sound.values.cols);
    icai_mat relative = icai_product_t(
        call, icai_product(call, whitener, scatter_of(call, exam, chosen, true)), whitener);
    return icai_eigen_of(call, relative).values.values[0] > HARMFUL;
}
