#include "base/text.h"
#include "data/schema.h"
#include "reading/formats.h"
#include "report/report.h"
#include "verbs/address_space.h"
#include "verbs/defaults.h"
#include "verbs/progress.h"
#include "verbs/verbs.h"
#include "writing/output.h"

#include <math.h>
#include <string.h>

static bool load_matrix_option(const cli_arguments *arguments, const char *key, const char *path,
                               GError **error)
{
    g_auto(cli_input)
        input = {.options = {.dialect = UNKNOWN_DIALECT, .threads = arguments->input.threads}};
    g_auto(cli_dataset) data = {};
    if (!input_open(&input, (const char *[]){path, nullptr}, error))
        return false;
    g_autoptr(GPtrArray) columns = select_for_fit(&input, &(cli_selection){}, error);
    if (!columns || !input_read(&input, columns, &data, error))
        return false;
    ica_matrix matrix = dataset_view(&data, columns, ROLE_VARIABLE);
    return succeeded(arguments->ctx, ica_set_matrix(arguments->ctx, key, &matrix), error);
}

static bool load_matrix_options(const cli_arguments *arguments, GError **error)
{
    const ica_option *option;
    for (int64_t index = 0; (option = ica_option_at(index)); index++) {
        const char *path = g_hash_table_lookup(arguments->options_given, option->key);
        if (path && option->type == ICA_OPTION_MATRIX &&
            !load_matrix_option(arguments, option->key, path, error))
            return false;
    }
    return true;
}

static void list_columns(const GPtrArray *columns, const cli_dataset *data)
{
    static const char *const roles[ROLES] = {"variable", "criterion", "weight"};
    printf("%" G_GINT64_FORMAT " rows\n", data->rows);
    for (guint i = 0; i < columns->len; i++) {
        const cli_column *column = columns->pdata[i];
        printf("%5u  ", column->position + 1);
        text_print_padded(column->name, PAGE_WIDTH / 3);
        printf("  %s", roles[column->role]);
        if (column->categories)
            printf(", %u categories", column->categories->labels->len);
        if (*column->unit) {
            g_autofree char *unit = text_printable(column->unit);
            printf(", in %s", unit);
        }
        if (column->missing > 0)
            printf(", %" G_GINT64_FORMAT " missing", column->missing);
        putchar('\n');
    }
}

static ica_status run_stages(const cli_arguments *arguments, cli_method method,
                             const ica_data *data, int64_t rows, int64_t *starts, ica_model **model)
{
    ica_ctx *ctx = arguments->ctx;
    ica_status status;
    if (arguments->previous) {
        status = choose_starts(arguments, method, arguments->previous, rows, starts);
        return status == ICA_OK ? ica_refit(ctx, data, arguments->previous, model) : status;
    }
    status = ica_fit(ctx, method.projection->name, data, nullptr, model);
    if (status != ICA_OK || !method.rotation)
        return status;
    g_autoptr(ica_model) base = g_steal_pointer(model);
    status = choose_starts(arguments, method, base, rows, starts);
    return status == ICA_OK ? ica_fit(ctx, method.rotation->name, data, base, model) : status;
}

/* Folds that nobody asked for must not cost a fit, so it runs without them if they leave too few
 * rows. */
static ica_status run_with_folds(const cli_arguments *arguments, cli_method method,
                                 const ica_data *data, const cli_dataset *rows, int64_t *starts,
                                 ica_model **model)
{
    ica_ctx *ctx = arguments->ctx;
    int64_t folds = default_folds(arguments, method, rows->rows, rows->width);
    ica_status status = folds > 0 ? ica_set_int(ctx, "folds", folds) : ICA_OK;
    if (status == ICA_OK)
        status = run_stages(arguments, method, data, rows->rows, starts, model);
    if (status == ICA_ERR_DATA && folds > 0 && ica_reset(ctx, "folds") == ICA_OK)
        status = run_stages(arguments, method, data, rows->rows, starts, model);
    return status;
}

/* Appends one cluster's correlations, in the form that a schema has them. */
static bool correlate(ica_ctx *ctx, const ica_model *model, int64_t cluster, const ica_data *data,
                      int64_t columns, GArray *hundredths, GError **error)
{
    int64_t components = ica_model_components(model, cluster);
    if (components == 0)
        return true;
    g_auto(cli_dataset) room = {.width = columns};
    if (!dataset_reserve(&room, components + 1, error))
        return false;
    const double *constant = room.values + components * columns;
    ica_matrix table = ica_cols_f64(room.values, columns, components);
    ica_matrix flags = ica_cols_f64(constant, columns, 1);
    if (!succeeded(ctx, ica_correlations(ctx, model, cluster, data, &table, &flags), error))
        return false;
    for (int64_t i = 0; i < components * columns; i++) {
        int8_t value =
            (int8_t)(constant[i % columns] ? NO_CORRELATION : lround(100 * room.values[i]));
        g_array_append_val(hundredths, value);
    }
    return true;
}

static bool fit_model(const cli_arguments *arguments, cli_method method, cli_schema schema,
                      const cli_dataset *rows, ica_model **model, GError **error)
{
    ica_ctx *ctx = arguments->ctx;
    ica_matrix x = dataset_view(rows, schema.columns, ROLE_VARIABLE);
    ica_matrix y = dataset_view(rows, schema.columns, ROLE_CRITERION);
    ica_matrix weights = dataset_view(rows, schema.columns, ROLE_WEIGHT);
    g_autoptr(ica_data) data = nullptr;
    progress_bar bar;
    ica_status status =
        ica_data_new(ctx, &x, y.cols ? &y : nullptr, weights.cols ? &weights : nullptr, &data);
    progress_begin(&bar, ctx);
    if (status == ICA_OK)
        status = run_with_folds(arguments, method, data, rows, &schema.starts, model);
    bool fitted = succeeded(ctx, status, error);
    progress_end(&bar, ctx);

    g_autoptr(GArray) hundredths = g_array_new(TRUE, FALSE, sizeof(int8_t));
    for (int64_t cluster = 0; fitted && cluster < ica_model_clusters(*model); cluster++)
        fitted = correlate(ctx, *model, cluster, data, x.cols + y.cols, hundredths, error);
    schema.correlations = (const int8_t *)hundredths->data;
    return fitted && schema_store(ctx, &schema, model, error);
}

static bool save(ica_ctx *ctx, const ica_model *model, cli_output *output, GError **error)
{
    int64_t size;
    if (!succeeded(ctx, ica_model_save_buffer(ctx, model, nullptr, 0, &size), error))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(g_malloc(size), size);
    void *buffer = (void *)g_bytes_get_data(bytes, nullptr);
    if (!succeeded(ctx, ica_model_save_buffer(ctx, model, buffer, size, &size), error))
        return false;
    return fwrite(buffer, size, 1, output->stream) == 1 ? output_commit(output, error)
                                                        : output_fail(output, error);
}

/* The output is opened before the fit, so that a mistyped folder does not waste it. */
static bool fit_and_report(const cli_arguments *arguments, cli_method method, cli_schema schema,
                           const cli_dataset *data, GError **error)
{
    const char *path = arguments->values[FLAG_OUTPUT];
    g_auto(cli_output) output = {};
    g_autoptr(ica_model) model = nullptr;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (char **file = arguments->files; *file; file++)
        g_ptr_array_add(inputs, *file);
    g_ptr_array_add(inputs, (char *)arguments->values[FLAG_LIKE]);
    g_ptr_array_add(inputs, nullptr);
    if (!output_open(&output, path, (char *const *)inputs->pdata, error) ||
        !load_matrix_options(arguments, error) ||
        !fit_model(arguments, method, schema, data, &model, error) ||
        (path && !save(arguments->ctx, model, &output, error)))
        return false;
    report_print(arguments->ctx, model);
    return true;
}

/* A model must not take the name of another format, nor be mixed into the report. */
static bool check_model_path(const char *path, GError **error)
{
    const cli_format *format = path ? format_named(path) : nullptr;
    bool for_data = path && (strcmp(path, "-") == 0 || names_gzip(path) ||
                             (format && strcmp(format->extensions, "ica") != 0));
    return !for_data || FAIL(error, EXIT_USAGE,
                             "fit saves a model, as in -o model.ica, and %s names something else; "
                             "ica apply writes the components",
                             path);
}

/* Opens the input, and decides its columns: as the model of --like has them, or else anew. */
static bool open_input(const cli_arguments *arguments, cli_input *input, cli_schema *schema,
                       GError **error)
{
    const ica_model *previous = arguments->previous;
    *schema = previous ? schema_load(previous) : (cli_schema){.rule = arguments->selection.rule};
    schema->starts = 0;
    input->options.dialect.na = schema_add_na(schema, input->options.dialect.na);
    input->options.for_fit = !previous;
    if (!input_open(input, (const char *const *)arguments->files, error))
        return false;
    if (previous)
        return select_for_refit(input, &arguments->selection, schema,
                                ica_model_criteria(previous) > 0, error);
    schema->numbered = input_numbered_columns(input);
    schema->columns = select_for_fit(input, &arguments->selection, error);
    return schema->columns;
}

bool run_fit(const cli_arguments *arguments, GError **error)
{
    cli_method method;
    g_auto(cli_schema) schema = {};
    g_auto(cli_input) input = {.options = arguments->input};
    g_auto(cli_dataset) data = {};
    if (!check_model_path(arguments->values[FLAG_OUTPUT], error) ||
        !method_choose(arguments, &method, error) ||
        (!arguments->values[FLAG_DRY_RUN] && !address_space_reserve_blas(error)) ||
        !open_input(arguments, &input, &schema, error) ||
        !input_read(&input, schema.columns, &data, error))
        return false;
    if (input_numbered_columns(&input) > 0 && !input.audio)
        note("%s: no line names the columns, so they go by their numbers", input.path);

    if (!arguments->values[FLAG_DRY_RUN])
        return fit_and_report(arguments, method, schema, &data, error);
    list_columns(schema.columns, &data);
    return true;
}
