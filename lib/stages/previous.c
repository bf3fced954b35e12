#include "stages/previous.h"

#include "linalg/orthogonal.h"
#include "model/affine.h"

#include <math.h>

/* Of a start with rows of length 1. Under it, some old component has no counterpart, and the start
 * is no better than a random one. */
constexpr double LEAST_SINGULAR_VALUE = 1e-3;

icai_mat icai_previous_components(icai_call *call, int64_t cluster, const icai_moments *moments,
                                  icai_mat scale, icai_mat map)
{
    const ica_model *previous = call->ctx->previous;
    if (!previous || cluster >= previous->cluster_count)
        return ICAI_NONE;
    icai_mat unmixing = icai_source_map(call, previous, &previous->clusters[cluster]).matrix;
    icai_mat own = icai_scale_rows_cols(call, ICAI_NONE, unmixing, icai_reciprocals(call, scale));
    icai_mat covariances = icai_col_range(icai_covariance_with(call, moments, map), 0, own.cols);
    return icai_unit_rows(call, icai_product_t(call, own, covariances));
}

/* The closest pairs are matched first. Outputs that are left over come last. */
void icai_match_previous(icai_call *call, icai_mat previous, icai_mat ranks, icai_mat signs)
{
    icai_mat sizes = icai_zeros(call, 1, previous.rows * previous.cols);
    for (int64_t i = 0; i < sizes.cols; i++)
        sizes.values[i] = fabs(previous.values[i]);
    const int64_t *closest_first = icai_descending_order(call, sizes);
    bool *taken = ICAI_NEW(call, bool, previous.rows);
    icai_fill(ranks, 0);
    for (int64_t i = 0; i < sizes.cols; i++) {
        int64_t old = closest_first[i] / previous.cols, own = closest_first[i] % previous.cols;
        if (taken[old] || ICAI_AT(ranks, 0, own) > 0)
            continue;
        taken[old] = true;
        ICAI_AT(ranks, 0, own) = (double)(previous.rows - old);
        ICAI_AT(signs, 0, own) = ICAI_AT(previous, old, own) < 0 ? -1 : 1;
    }
}

icai_mat icai_previous_rotation(icai_call *call, int64_t cluster, const icai_cluster *base)
{
    const ica_model *previous = call->ctx->previous;
    int64_t count = base->mixing.cols;
    if (!previous || cluster >= previous->cluster_count ||
        previous->clusters[cluster].unmixing.rows != count)
        return ICAI_NONE;
    icai_mat start = icai_product(call, previous->clusters[cluster].unmixing, base->mixing);
    icai_mat sizes = icai_svd_of(call, icai_unit_rows(call, start)).values;
    return icai_count_above(sizes, LEAST_SINGULAR_VALUE) == count ? start : ICAI_NONE;
}
