#include "report.h"

#include "dataset.h"
#include "grid.h"
#include "method.h"
#include "schema.h"
#include "text.h"

#include <math.h>
#include <stdio.h>

enum { TOPIC_WIDTH = 11, NARROW_CELL = 7, WIDE_CELL = 11 };

static const char dash[] = "—";

typedef struct cli_report {
    ica_ctx *ctx;
    const ica_model *model;
    int64_t clusters;
    cli_schema schema;
    GPtrArray *names; /* of the variables, then the criteria */
} cli_report;

/* A copy of a named array, stored column after column; empty if the model does not have it. */
static GArray *fetch(const cli_report *report, int64_t cluster, const char *name)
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

static double value_at(const GArray *values, int64_t index)
{
    return index < values->len ? g_array_index(values, double, index) : NAN;
}

static double fetch_one(const cli_report *report, int64_t cluster, const char *name)
{
    g_autoptr(GArray) values = fetch(report, cluster, name);
    return value_at(values, 0);
}

/* The clusters' arrays end to end, with `each` values for every component. */
static GArray *fetch_by_component(const cli_report *report, const char *name, int64_t each)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(double));
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        g_autoptr(GArray) values = fetch(report, cluster, name);
        for (int64_t i = 0; i < each * ica_model_components(report->model, cluster); i++) {
            double value = value_at(values, i);
            g_array_append_val(all, value);
        }
    }
    return all;
}

static void print_topic(const char *topic, GString *text)
{
    if (text->len > 0) {
        printf("%-*s", TOPIC_WIDTH, topic);
        text_print_wrapped(text->str, TOPIC_WIDTH);
    }
    g_string_free(text, TRUE);
}

static GString *describe_method(const cli_report *report)
{
    const char *rotation = ica_model_rotation(report->model);
    GString *text = g_string_new(stage_title(ica_model_projection(report->model)));
    if (*rotation)
        g_string_append_printf(text, ", then %s%s", stage_title(rotation),
                               report->clusters > 1 ? " in each cluster" : "");
    return text;
}

static GString *describe_method_flags(const cli_report *report)
{
    const char *rotation = ica_model_rotation(report->model);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "(--projection %s --rotation %s)", ica_model_projection(report->model),
                    *rotation ? rotation : "none");
    g_strdelimit(text->str, "_", '-');
    return text;
}

static GString *describe_data(const cli_report *report)
{
    int64_t variables = ica_model_variables(report->model);
    int64_t criteria = report->names->len - variables;
    double rank = fetch_one(report, 0, "rank"), dropped = fetch_one(report, 0, "dropped_rows");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f rows, %" G_GINT64_FORMAT " variable%s",
                    fetch_one(report, 0, "rows"), variables, variables == 1 ? "" : "s");
    if (rank < (double)variables)
        g_string_append_printf(text, " of rank %.0f", rank);
    if (criteria > 0)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " %s", criteria,
                               criteria == 1 ? "criterion" : "criteria");
    if (dropped > 0)
        g_string_append_printf(text, "; %.0f more dropped for missing values", dropped);
    return text;
}

static GString *describe_clusters(const cli_report *report)
{
    GString *text = g_string_new(NULL);
    if (report->clusters == 1)
        return text;
    g_string_append_printf(text, "%" G_GINT64_FORMAT ", of sizes", report->clusters);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        g_string_append_printf(text, "%s %.1f",
                               cluster == 0                      ? ""
                               : cluster == report->clusters - 1 ? " and"
                                                                 : ",",
                               fetch_one(report, cluster, "size"));
    static const char *const figures[][2] = {
        {"objective", "objective"}, {"bic", "BIC"}, {"agreement", "agreement between starts"}};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        double value = fetch_one(report, 0, figures[i][0]);
        if (!isnan(value))
            g_string_append_printf(text, "; %s %.*g", figures[i][1], i < 2 ? 7 : 2, value);
    }
    return text;
}

static GString *describe_starts(const cli_report *report)
{
    GString *text = g_string_new(NULL);
    if (report->schema.starts > 1)
        g_string_printf(text,
                        "best of %" G_GINT64_FORMAT " starts; stability is how well a component "
                        "recurs in them, up to 1",
                        report->schema.starts);
    else if (report->schema.starts == 1)
        g_string_append(text, "one start; --restarts 8 would also measure stability");
    return text;
}

static GString *describe_prediction(const cli_report *report)
{
    g_autoptr(GArray) r2 = fetch(report, 0, "r2");
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < r2->len; i++)
        g_string_append_printf(
            text, "%s %.3f%s", (char *)report->names->pdata[ica_model_variables(report->model) + i],
            value_at(r2, i), i + 1 < r2->len ? ", " : " (from the variables alone)");
    return text;
}

/* Figures in the order of the grid's columns, for one of its rows or a run of them. */
typedef struct cli_band {
    guint first_row, rows;
    GArray *values;
    const char *format;
} cli_band;

static void clear_band(void *entry)
{
    g_array_unref(((cli_band *)entry)->values);
}

static void fill_from_bands(const void *user, guint row, guint column, char text[GRID_CELL_BYTES])
{
    const cli_band *band = (const void *)((const GArray *)user)->data;
    while (row >= band->first_row + band->rows)
        band++;
    double value = value_at(band->values, (int64_t)column * band->rows + row - band->first_row);
    if (isnan(value))
        g_strlcpy(text, dash, GRID_CELL_BYTES);
    else
        g_ascii_formatd(text, GRID_CELL_BYTES, band->format, value);
}

static GArray *attach_bands(cli_grid *grid)
{
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(cli_band));
    g_array_set_clear_func(bands, clear_band);
    grid->fill = fill_from_bands;
    grid->user = bands;
    return bands;
}

/* Takes over `values`. */
static void add_band(cli_grid *grid, GArray *bands, const char *const *labels, guint rows,
                     GArray *values, const char *format)
{
    cli_band band = {grid->labels->len, rows, values, format};
    g_array_append_val(bands, band);
    for (guint row = 0; row < rows; row++)
        g_ptr_array_add(grid->labels, g_strdup(labels[row]));
}

static GArray *stored_correlations(const cli_report *report)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (int64_t i = 0; i < count_components(report->model) * report->names->len; i++) {
        int8_t hundredths = report->schema.correlations[i];
        double value = hundredths == NO_CORRELATION ? NAN : hundredths / 100.0;
        g_array_append_val(values, value);
    }
    return values;
}

static void add_component_figures(const cli_report *report, cli_grid *grid, GArray *bands)
{
    static const struct {
        const char *array, *label;
    } figures[] = {{"explained_variance", "variance share"},
                   {"kurtosis", "kurtosis"},
                   {"stability", "stability"}};
    g_ptr_array_add(grid->labels, g_strdup(""));
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autoptr(GArray) values = fetch_by_component(report, figures[i].array, 1);
        double largest = NAN;
        for (guint k = 0; k < values->len; k++)
            largest = fmax(largest, fabs(value_at(values, k)));
        if (!isnan(largest))
            add_band(grid, bands, &figures[i].label, 1, g_array_ref(values),
                     largest < 999 ? "%.2f" : "%.0f");
    }
}

static void print_components(const cli_report *report)
{
    const ica_model *model = report->model;
    g_auto(cli_grid) grid = grid_new(report->schema.correlations ? NARROW_CELL : WIDE_CELL);
    g_autoptr(GArray) bands = attach_bands(&grid);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        for (int64_t k = 0; k < ica_model_components(model, cluster); k++) {
            g_ptr_array_add(grid.headings, component_name(model, k));
            if (report->clusters > 1)
                g_ptr_array_add(grid.groups,
                                g_strdup_printf("cluster %" G_GINT64_FORMAT, cluster + 1));
        }
    const char *const *names = (void *)report->names->pdata;
    if (report->schema.correlations) {
        printf("\nCorrelations with the components (%s where a variable is constant)\n", dash);
        add_band(&grid, bands, names, report->names->len, stored_correlations(report), "%.2f");
    } else {
        printf("\nMixing matrix (only a model from ica fit holds correlations)\n");
        int64_t variables = ica_model_variables(model);
        add_band(&grid, bands, names, (guint)variables,
                 fetch_by_component(report, "mixing", variables), "%.3g");
    }
    add_component_figures(report, &grid, bands);
    grid_print(&grid);
}

/* Faint memberships leave a dummy with a mean such as 1e-40, which reads better as 0. */
static void zero_traces(GArray *means, guint rows)
{
    for (guint row = 0; row < rows; row++) {
        double largest = 0;
        for (guint i = row; i < means->len; i += rows)
            largest = fmax(largest, fabs(value_at(means, i)));
        for (guint i = row; i < means->len; i += rows)
            if (fabs(value_at(means, i)) < 1e-9 * largest)
                g_array_index(means, double, i) = 0;
    }
}

static void print_centers(const cli_report *report)
{
    g_auto(cli_grid) grid = grid_new(WIDE_CELL);
    g_autoptr(GArray) bands = attach_bands(&grid);
    GArray *means = g_array_new(FALSE, FALSE, sizeof(double));
    guint variables = (guint)ica_model_variables(report->model);
    guint rows = variables + (guint)ica_model_criteria(report->model);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        g_autoptr(GArray) x = fetch(report, cluster, "center");
        g_autoptr(GArray) y = fetch(report, cluster, "criteria_center");
        for (guint i = 0; i < rows; i++) {
            double mean = i < variables ? value_at(x, i) : value_at(y, i - variables);
            g_array_append_val(means, mean);
        }
        g_ptr_array_add(grid.headings, g_strdup_printf("cluster %" G_GINT64_FORMAT, cluster + 1));
    }
    zero_traces(means, rows);
    add_band(&grid, bands, (void *)report->names->pdata, rows, means, "%.4g");
    printf("\nMeans in each cluster\n");
    grid_print(&grid);
}

/* Appends the clusters, and where the model says so the components, that a flag concerns. */
static void append_places(const cli_report *report, uint32_t flag, GString *text)
{
    const char *array = flag == ICA_FLAG_GAUSSIAN                ? "gaussian_like"
                        : flag == ICA_FLAG_UNSUITED_NONLINEARITY ? "unsuited"
                                                                 : NULL;
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        double flags = fetch_one(report, cluster, "flags");
        if (!(flags >= 0 && flags <= UINT32_MAX && (uint32_t)flags & flag))
            continue;
        g_autoptr(GString) place = g_string_new(NULL);
        if (report->clusters > 1)
            g_string_printf(place, "cluster %" G_GINT64_FORMAT, cluster + 1);
        g_autoptr(GArray) marks = array ? fetch(report, cluster, array) : NULL;
        for (guint k = 0; marks && k < marks->len; k++) {
            g_autofree char *name = component_name(report->model, k);
            if (value_at(marks, k) != 0)
                g_string_append_printf(place, "%s%s", place->len ? ", " : "", name);
        }
        if (place->len > 0)
            g_string_append_printf(text, " (%s)", place->str);
    }
}

static void print_warnings(const cli_report *report)
{
    uint32_t flags = ica_model_flags(report->model);
    printf("\n%s\n", flags ? "Warnings" : "No warnings.");
    for (uint32_t flag = 1; flag != 0; flag <<= 1) {
        if (!(flags & flag))
            continue;
        const char *sentence = ica_flag_text(flag);
        g_autoptr(GString) text = g_string_new(sentence ? sentence : "One from a later release.");
        append_places(report, flag, text);
        printf("- ");
        text_print_wrapped(text->str, 2);
    }
}

void report_print(ica_ctx *ctx, const ica_model *model)
{
    g_auto(cli_schema) schema = schema_load(model);
    g_autoptr(GPtrArray) names = columns_expanded_names(schema.columns);
    cli_report report = {ctx, model, ica_model_clusters(model), schema, names};
    print_topic("Method", describe_method(&report));
    print_topic("", describe_method_flags(&report));
    print_topic("Data", describe_data(&report));
    print_topic("Clusters", describe_clusters(&report));
    print_topic("Rotation", describe_starts(&report));
    print_topic("R squared", describe_prediction(&report));
    if (count_components(model) > 0)
        print_components(&report);
    if (report.clusters > 1)
        print_centers(&report);
    print_warnings(&report);
}
