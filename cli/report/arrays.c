#include "report/arrays.h"

#include <math.h>

GArray *report_array(const cli_report *report, int64_t cluster, const char *name)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    int64_t rows, cols;
    if (ica_model_shape(report->ctx, report->model, cluster, name, &rows, &cols) != ICA_OK)
        return values;
    g_array_set_size(values, (guint)(rows * cols));
    ica_matrix view = ica_cols_f64((void *)values->data, rows, cols);
    if (ica_model_get(report->ctx, report->model, cluster, name, &view) != ICA_OK)
        g_array_set_size(values, 0);
    return values;
}

bool has_flag(double bits, uint32_t flag)
{
    return bits >= 0 && bits <= UINT32_MAX && (uint32_t)bits & flag;
}

char *cluster_name(int64_t cluster)
{
    return g_strdup_printf("cluster %" G_GINT64_FORMAT, cluster + 1);
}

double value_at(const GArray *values, int64_t index)
{
    return index < values->len ? g_array_index(values, double, index) : NAN;
}

double report_value(const cli_report *report, int64_t cluster, const char *name)
{
    g_autoptr(GArray) values = report_array(report, cluster, name);
    return value_at(values, 0);
}

GArray *report_by_component(const cli_report *report, const char *name, int64_t each)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(double));
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        g_autoptr(GArray) values = report_array(report, cluster, name);
        for (int64_t i = 0; i < each * ica_model_components(report->model, cluster); i++) {
            double value = value_at(values, i);
            g_array_append_val(all, value);
        }
    }
    return all;
}
