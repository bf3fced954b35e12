/* The table of the components: their correlations, or else the mixing matrix, and their figures. */
#include "report/sections.h"

#include "report/figures.h"

#include <math.h>
#include <stdio.h>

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

static void add_component_figures(const cli_report *report, cli_grid *grid, GArray *groups)
{
    static const struct {
        const char *array, *label;
    } figures[] = {{"explained_variance", "variance share"},
                   {"kurtosis", "kurtosis"},
                   {"stability", "stability"},
                   {"recurrence", "recurrence"}};
    g_ptr_array_add(grid->labels, g_strdup(""));
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autoptr(GArray) values = report_by_component(report, figures[i].array, 1);
        double largest = NAN;
        for (guint k = 0; k < values->len; k++)
            largest = fmax(largest, fabs(value_at(values, k)));
        if (!isnan(largest))
            figures_add(grid, groups, &figures[i].label, 1, g_array_ref(values),
                        largest < 999 ? "%.2f" : "%.0f");
    }
}

void print_components(const cli_report *report)
{
    const ica_model *model = report->model;
    if (count_components(model) == 0)
        return;
    g_auto(cli_grid) grid = grid_new(report->schema.correlations ? NARROW_CELL : WIDE_CELL);
    g_autoptr(GArray) groups = figures_attach(&grid);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        for (int64_t k = 0; k < ica_model_components(model, cluster); k++) {
            g_ptr_array_add(grid.headings, component_name(model, k));
            if (report->clusters > 1)
                g_ptr_array_add(grid.groups, cluster_name(cluster));
        }
    const char *const *names = (void *)report->names->pdata;
    if (report->schema.correlations) {
        printf("\nCorrelations with the components (%s where a variable is constant)\n", NO_FIGURE);
        figures_add(&grid, groups, names, report->names->len, stored_correlations(report), "%.2f");
    } else {
        printf("\nMixing matrix (only a model from ica fit holds correlations)\n");
        int64_t variables = ica_model_variables(model);
        figures_add(&grid, groups, names, (guint)variables,
                    report_by_component(report, "mixing", variables), "%.3g");
    }
    add_component_figures(report, &grid, groups);
    grid_print(&grid);
}
