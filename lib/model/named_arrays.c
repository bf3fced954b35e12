#include "model/named_arrays.h"

#include "core/view.h"

#include <inttypes.h>

#define WORD_one "1"
#define WORD_two "2"
#define WORD_variables "variables"
#define WORD_criteria "criteria"
#define WORD_columns "columns"
#define WORD_components "components"
#define WORD_any "any"

enum { OPTIONAL, NEEDED };

#define ENTRY(owner, per_cluster, name, role, rows, cols, help)                                    \
    {{#name, per_cluster, WORD_##rows " x " WORD_##cols, help, role},                              \
     offsetof(owner, name),                                                                        \
     ICAI_EXTENT_##rows,                                                                           \
     ICAI_EXTENT_##cols},
#define MODEL(...) ENTRY(ica_model, 0, __VA_ARGS__)
#define CLUSTER(...) ENTRY(icai_cluster, 1, __VA_ARGS__)

const icai_array icai_arrays[] = {
#include "model/arrays.def"
};
const int64_t icai_array_count = ICAI_LENGTH(icai_arrays);

const ica_array *ica_array_at(int64_t index)
{
    return index >= 0 && index < icai_array_count ? &icai_arrays[index].about : nullptr;
}

const icai_array *icai_array_named(const char *name)
{
    for (int64_t i = 0; i < icai_array_count; i++)
        if (strcmp(icai_arrays[i].about.name, name) == 0)
            return &icai_arrays[i];
    return nullptr;
}

icai_mat *icai_array_in(const ica_model *model, int64_t cluster, const icai_array *array)
{
    const void *owner = array->about.per_cluster ? (const void *)&model->clusters[cluster] : model;
    return (icai_mat *)((const char *)owner + array->offset);
}

icai_unknown_arrays *icai_unknown_in(const ica_model *model, int64_t cluster)
{
    return (icai_unknown_arrays *)(cluster < 0 ? &model->unknown
                                               : &model->clusters[cluster].unknown);
}

icai_mat icai_unknown_named(const icai_unknown_arrays *arrays, const char *name)
{
    for (int64_t i = 0; i < arrays->count; i++)
        if (strcmp(arrays->items[i].name, name) == 0)
            return arrays->items[i].values;
    return ICAI_NONE;
}

static ica_status look_up(ica_ctx *ctx, const ica_model *model, int64_t cluster, const char *name,
                          icai_mat *found)
{
    ica_status status = icai_check_cluster(ctx, model, cluster);
    if (status != ICA_OK)
        return status;
    if (!name)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the array's name is NULL");
    const icai_array *array = icai_array_named(name);
    *found = array ? *icai_array_in(model, cluster, array)
                   : icai_unknown_named(&model->clusters[cluster].unknown, name);
    if (!array && !found->values)
        *found = icai_unknown_named(&model->unknown, name);
    if (!array && !found->values)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "there is no array \"%s\"", name);
    return ICA_OK;
}

ica_status ica_model_shape(ica_ctx *ctx, const ica_model *model, int64_t cluster, const char *name,
                           int64_t *rows, int64_t *cols)
{
    icai_mat array = {};
    ica_status status = look_up(ctx, model, cluster, name, &array);
    if (status != ICA_OK)
        return status;
    if (!rows || !cols)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s is NULL", rows ? "cols" : "rows");
    *rows = array.rows;
    *cols = array.cols;
    return ICA_OK;
}

ica_status ica_model_get(ica_ctx *ctx, const ica_model *model, int64_t cluster, const char *name,
                         const ica_matrix *out)
{
    icai_mat array = {};
    ica_status status = look_up(ctx, model, cluster, name, &array);
    if (status != ICA_OK)
        return status;
    if (!array.values)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "this model has no \"%s\"", name);
    return icai_copy_out(ctx, name, array, out);
}

ica_status ica_model_get_real(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                              const char *name, double *value)
{
    int64_t rows = 0, cols = 0;
    ica_status status = ica_model_shape(ctx, model, cluster, name, &rows, &cols);
    if (status == ICA_OK && rows * cols > 1)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "\"%s\" has %" PRId64 " values, not one", name,
                           rows * cols);
    ica_matrix out = ica_rows_f64(value, 1, 1);
    return status == ICA_OK ? ica_model_get(ctx, model, cluster, name, &out) : status;
}
