#include "verbs/verbs.h"

#include "base/number.h"
#include "base/text.h"
#include "data/dataset.h"
#include "report/report.h"

#include <stdio.h>
#include <string.h>

static void list_settings(const ica_model *model)
{
    const ica_setting *setting;
    for (int64_t index = 0; (setting = ica_model_setting_at(model, index)); index++) {
        g_autofree char *stage = hyphenated(setting->stage);
        g_autofree char *key = hyphenated(setting->key);
        g_autofree char *line = g_strdup_printf("%-14s --%s %s", stage, key, setting->value);
        g_autofree char *printable = text_printable(line);
        puts(printable);
    }
    if (!ica_model_setting_at(model, 0))
        note("the model records no options");
}

static bool refuse_array(ica_ctx *ctx, const ica_model *model, int64_t cluster, const char *name,
                         GError **error)
{
    g_autoptr(GString) names = g_string_new(nullptr);
    const ica_array *array;
    int64_t rows, cols;
    for (int64_t index = 0; (array = ica_array_at(index)); index++)
        if (ica_model_shape(ctx, model, cluster, array->name, &rows, &cols) == ICA_OK &&
            rows * cols > 0)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", array->name);
    return FAIL(error, EXIT_USAGE, "the model has no array \"%s\"; it has %s", name, names->str);
}

static bool is_per_cluster(const char *name)
{
    const ica_array *array;
    for (int64_t index = 0; (array = ica_array_at(index)); index++)
        if (strcmp(array->name, name) == 0)
            return array->per_cluster;
    return false;
}

static bool write_array(const cli_arguments *arguments, const ica_model *model, GError **error)
{
    ica_ctx *ctx = arguments->ctx;
    const char *name = arguments->values[FLAG_ARRAY], *number = arguments->values[FLAG_CLUSTER];
    int64_t cluster = 0, clusters = ica_model_clusters(model);
    if (number && !read_index("--cluster", number, clusters, &cluster, error))
        return false;
    if (!number && clusters > 1 && is_per_cluster(name))
        return FAIL(error, EXIT_USAGE, "each cluster has its own %s; name one with --cluster",
                    name);
    g_auto(cli_dataset) array = {};
    if (ica_model_shape(ctx, model, cluster, name, &array.rows, &array.width) != ICA_OK ||
        array.rows * array.width == 0)
        return refuse_array(ctx, model, cluster, name, error);
    if (!dataset_reserve(&array, array.rows, error))
        return false;
    ica_matrix view = ica_rows_f64(array.values, array.rows, array.width);
    if (!succeeded(ctx, ica_model_get(ctx, model, cluster, name, &view), error))
        return false;
    for (int64_t i = 0; i < array.rows * array.width; i++) {
        char text[NUMBER_TEXT_BYTES];
        number_to_text(array.values[i], text);
        printf("%s%c", text, (i + 1) % array.width ? ',' : '\n');
    }
    return true;
}

bool run_show(const cli_arguments *arguments, GError **error)
{
    const char *const *values = arguments->values;
    if (values[FLAG_ARRAY] && values[FLAG_OPTIONS])
        return FAIL(error, EXIT_USAGE, "give only one of --array and --options");
    if (values[FLAG_CLUSTER] && !values[FLAG_ARRAY])
        return FAIL(error, EXIT_USAGE,
                    "the report covers every cluster; --cluster goes with --array");
    g_autoptr(ica_model) model = nullptr;
    ica_ctx *ctx = arguments->ctx;
    if (!succeeded(ctx, ica_model_load(ctx, arguments->files[0], &model), error))
        return false;
    if (values[FLAG_ARRAY])
        return write_array(arguments, model, error);
    if (values[FLAG_OPTIONS])
        list_settings(model);
    else
        report_print(ctx, model);
    return true;
}
