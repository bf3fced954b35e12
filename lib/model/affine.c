#include "model/affine.h"

#include "core/view.h"

#include <inttypes.h>

void icai_add_offsets(icai_mat offsets, int64_t rows, double *columns)
{
    for (int64_t i = 0; i < offsets.cols; i++) {
        double offset = offsets.values[i], *column = ICAI_COLUMN(columns, i);
        for (int64_t j = 0; j < rows; j++)
            column[j] += offset;
    }
}

void icai_apply_affine(const icai_affine *map, const icai_tile *tile, double *scratch, double *out)
{
    icai_project(tile, map->matrix, (icai_frame){map->center.values, map->scale.values}, nullptr,
                 scratch, out);
    icai_add_offsets(map->offset, tile->rows, out);
}

icai_affine icai_source_map(icai_call *call, const ica_model *model, const icai_cluster *cluster)
{
    if (model->kind != ICAI_RESIDUAL)
        return (icai_affine){cluster->unmixing, .center = cluster->center};
    return (icai_affine){icai_side_by_side(call, cluster->unmixing, cluster->criteria_unmixing),
                         .center =
                             icai_side_by_side(call, cluster->center, cluster->criteria_center)};
}

icai_mat icai_model_scale(icai_call *call, const ica_model *model, int64_t first, int64_t count)
{
    return icai_reciprocals(call, icai_col_range(model->scale, first, count));
}

[[noreturn]] static void lack_criteria(icai_call *call)
{
    icai_fail(call, ICA_ERR_ARGUMENT,
              "y is missing, but this model needs the criteria to take their part out of x");
}

icai_rows icai_rows_to_apply(icai_call *call, const ica_model *model, const char *name,
                             const ica_matrix *x, int64_t cols, const ica_matrix *y, bool needed)
{
    icai_require(call, icai_check_input(call->ctx, name, x, ICAI_ANY, cols));
    icai_table table = {.x = *x};
    if (needed && !y)
        lack_criteria(call);
    if (needed) {
        icai_require(call, icai_check_input(call->ctx, "y", y, x->rows, model->criteria));
        table.y = *y;
    }
    return icai_rows_of_table(table, name);
}

void icai_require_columns(icai_call *call, const ica_model *model, const ica_data *data,
                          bool needed)
{
    if (!data)
        icai_fail(call, ICA_ERR_ARGUMENT, "data is NULL");
    const icai_table *table = &data->table;
    if (table->x.cols != model->variables)
        icai_fail(call, ICA_ERR_ARGUMENT, "x has %" PRId64 " columns, but the model has %" PRId64,
                  table->x.cols, model->variables);
    if (needed && table->y.cols == 0)
        lack_criteria(call);
    if (model->criteria > 0 && table->y.cols > 0 && table->y.cols != model->criteria)
        icai_fail(call, ICA_ERR_ARGUMENT, "y has %" PRId64 " columns, but the model has %" PRId64,
                  table->y.cols, model->criteria);
}
