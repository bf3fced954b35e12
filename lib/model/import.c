/* A model from the caller's own matrices. */
#include "core/view.h"
#include "linalg/orthogonal.h"
#include "model/flags.h"
#include "model/pack.h"
#include "pass/data.h"

#include <inttypes.h>
#include <math.h>

/* Matrices that were stored as float32 (6e-8) and have a condition number of 1e4 are this far from
 * inverse. */
constexpr double MOST_MISMATCH = 1e-3;

/* With singular values this far apart, an inverse in double has four digits left. */
constexpr double LEAST_SINGULAR_VALUE = 1e-12;

typedef struct request {
    const ica_matrix *center;
    const ica_matrix *unmixing;
    const ica_matrix *mixing;
} request;

static icai_mat copy_in(icai_call *call, const char *name, const ica_matrix *view, int64_t rows,
                        int64_t cols)
{
    icai_require(call, icai_check_input(call->ctx, name, view, rows, cols));
    icai_mat copy = icai_zeros(call, rows, cols);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < cols; j++)
            if (!isfinite(ICAI_AT(copy, i, j) = icai_cell(view, i, j)))
                icai_require(call, icai_refuse_cell(call->ctx, ICA_ERR_DATA, name, i, j,
                                                    ICAI_AT(copy, i, j)));
    return copy;
}

/* The sources' sizes do not change it, nor a square matrix's units, so those are divided out. */
static icai_mat pseudo_inverse(icai_call *call, icai_mat unmixing)
{
    icai_mat units = unmixing.rows == unmixing.cols
                         ? icai_reciprocals(call, icai_row_lengths(call, icai_transposed(unmixing)))
                         : ICAI_NONE;
    icai_mat scaled = icai_scale_rows_cols(call, ICAI_NONE, unmixing, units);
    icai_mat sizes = icai_reciprocals(call, icai_row_lengths(call, scaled));
    icai_svd svd = icai_svd_of(call, icai_scale_rows_cols(call, sizes, scaled, ICAI_NONE));
    if (icai_count_above(svd.values, LEAST_SINGULAR_VALUE * svd.values.values[0]) < unmixing.rows)
        icai_fail(call, ICA_ERR_DATA,
                  "unmixing is singular: some of its rows depend on the others");
    return icai_product_t(call,
                          icai_scale_rows_cols(call, units, icai_transposed(svd.right),
                                               icai_reciprocals(call, svd.values)),
                          icai_scale_rows_cols(call, sizes, svd.left, ICAI_NONE));
}

static ica_model *draft_from_matrices(icai_call *call, const void *arguments)
{
    const request *given = arguments;
    icai_require(call,
                 icai_check_input(call->ctx, "unmixing", given->unmixing, ICAI_ANY, ICAI_ANY));
    int64_t components = given->unmixing->rows, variables = given->unmixing->cols;
    if (components < 1 || components > variables || variables > ICAI_MOST_COLUMNS)
        icai_fail(call, ICA_ERR_ARGUMENT,
                  "unmixing is %" PRId64 " by %" PRId64
                  ", but needs a row for each component and at least as many columns, up to %d",
                  components, variables, ICAI_MOST_COLUMNS);
    ica_model *draft = icai_empty_draft(call, ICAI_IMPORTED, variables, 0, 1);
    icai_cluster *cluster = draft->clusters;
    cluster->unmixing = copy_in(call, "unmixing", given->unmixing, components, variables);
    cluster->center = given->center ? copy_in(call, "center", given->center, 1, variables)
                                    : icai_zeros(call, 1, variables);
    cluster->mixing = given->mixing ? copy_in(call, "mixing", given->mixing, variables, components)
                                    : pseudo_inverse(call, cluster->unmixing);
    icai_mat product = icai_product(call, cluster->unmixing, cluster->mixing);
    if (!icai_is_finite(product) || icai_distance_from_identity(product) > MOST_MISMATCH)
        icai_fail(call, ICA_ERR_DATA,
                  "mixing does not undo unmixing: their product is %g from the identity",
                  icai_distance_from_identity(product));
    draft->scale = icai_filled(call, 1, variables, 1);
    cluster->size = icai_scalar(call, 0);
    icai_flag(call, cluster, 0);
    return draft;
}

ica_status ica_model_from_matrices(ica_ctx *ctx, const ica_matrix *center,
                                   const ica_matrix *unmixing, const ica_matrix *mixing,
                                   ica_model **out)
{
    return icai_make_model(ctx, "model_from_matrices", ICAI_LOCAL, draft_from_matrices,
                           &(request){center, unmixing, mixing}, out);
}
