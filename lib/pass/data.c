#include "pass/data.h"

#include "core/context.h"
#include "core/view.h"

#include <inttypes.h>

static ica_status check_width(ica_ctx *ctx, const char *name, int64_t variables, int64_t criteria)
{
    if (variables < 1)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "%s has no columns", name);
    if (criteria < 0)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the number of criteria is negative");
    if (variables > ICAI_MOST_COLUMNS - criteria)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT,
                           "the data has %.0f columns, and the limit is %d; rows must be samples",
                           (double)variables + (double)criteria, ICAI_MOST_COLUMNS);
    return ICA_OK;
}

ica_status icai_table_of(ica_ctx *ctx, const char *x_name, const ica_matrix *x, const ica_matrix *y,
                         const ica_matrix *weights, icai_table *table)
{
    ica_status status = icai_check_input(ctx, x_name, x, ICAI_ANY, ICAI_ANY);
    if (status == ICA_OK && y)
        status = icai_check_input(ctx, "y", y, x->rows, ICAI_ANY);
    if (status == ICA_OK && weights)
        status = icai_check_input(ctx, "weights", weights, x->rows, 1);
    if (status != ICA_OK)
        return status;
    *table = (icai_table){*x, y ? *y : (ica_matrix){}, weights ? *weights : (ica_matrix){}};
    return check_width(ctx, x_name, table->x.cols, table->y.cols);
}

static ica_status begin(ica_ctx *ctx, ica_data **out)
{
    if (out)
        *out = nullptr;
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    ctx->message[0] = '\0';
    return out ? ICA_OK : icai_refuse(ctx, ICA_ERR_ARGUMENT, "out is NULL");
}

static ica_status publish(ica_ctx *ctx, ica_data data, ica_data **out)
{
    data.allocator = ctx->scratch.allocator;
    *out = icai_allocate(&data.allocator, sizeof data);
    if (!*out)
        return icai_refuse(ctx, ICA_ERR_MEMORY, "out of memory for the data's description");
    **out = data;
    return ICA_OK;
}

ica_status ica_data_new(ica_ctx *ctx, const ica_matrix *x, const ica_matrix *y,
                        const ica_matrix *weights, ica_data **out)
{
    ica_data data = {};
    ica_status status = begin(ctx, out);
    if (status == ICA_OK)
        status = icai_table_of(ctx, "x", x, y, weights, &data.table);
    return status == ICA_OK ? publish(ctx, data, out) : status;
}

ica_status ica_data_from_reader(ica_ctx *ctx, ica_read_fn read, void *user, ica_type type,
                                int64_t variables, int64_t criteria, int weighted, ica_data **out)
{
    ica_status status = begin(ctx, out);
    if (status != ICA_OK)
        return status;
    if (!read)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the reader is NULL");
    if (type != ICA_FLOAT32 && type != ICA_FLOAT64)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "type is neither ICA_FLOAT32 nor ICA_FLOAT64");
    status = check_width(ctx, "x", variables, criteria);
    icai_table table = {{nullptr, 0, variables, variables, 1, type},
                        {nullptr, 0, criteria, criteria, 1, type},
                        {nullptr, 0, weighted != 0, 1, 1, type}};
    ica_data data = {.table = table, .read = read, .user = user};
    return status == ICA_OK ? publish(ctx, data, out) : status;
}

void ica_data_free(ica_data *data)
{
    if (data)
        icai_release(&data->allocator, data);
}
