/* The table of each criterion's regression in each cluster. */
#include "report/sections.h"

#include "base/text.h"
#include "report/figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A criterion's name is cut to this, which leaves half of the page for the variables'. */
constexpr int WIDEST_NAME = 32;

/* The cells of the table, a column after another. */
typedef struct regressions {
    GArray *slopes, *intercepts, *noise;
} regressions;

static GArray *new_cells(int64_t count)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), (guint)count);
}

static void add_cluster(const cli_report *report, int64_t cluster, regressions *table)
{
    int64_t variables = ica_model_variables(report->model);
    int64_t criteria = ica_model_criteria(report->model);
    g_autoptr(GArray) slopes = report_array(report, cluster, "coefficients");
    g_autoptr(GArray) center = report_array(report, cluster, "regression_center");
    g_autoptr(GArray) noise = report_array(report, cluster, "noise");
    for (int64_t k = 0; k < criteria; k++) {
        int64_t column = k * report->clusters + cluster;
        double intercept = value_at(center, variables + k);
        for (int64_t i = 0; i < variables; i++) {
            double slope = value_at(slopes, i * criteria + k);
            g_array_index(table->slopes, double, column *variables + i) = slope;
            intercept -= slope * value_at(center, i);
        }
        g_array_index(table->intercepts, double, column) = intercept;
        g_array_index(table->noise, double, column) = value_at(noise, k);
    }
}

static void add_headings(const cli_report *report, int64_t criterion, cli_grid *grid)
{
    g_autofree char *name =
        text_printable(report->names->pdata[ica_model_variables(report->model) + criterion]);
    while (text_width(name) > WIDEST_NAME)
        *g_utf8_prev_char(name + strlen(name)) = '\0';
    grid->cell_width = MAX(grid->cell_width, text_width(name) / (int)report->clusters + 1);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        g_ptr_array_add(grid->headings,
                        report->clusters > 1 ? cluster_name(cluster) : g_strdup(name));
        if (report->clusters > 1)
            g_ptr_array_add(grid->groups, g_strdup(name));
    }
}

void print_slopes(const cli_report *report)
{
    if (isnan(report_value(report, 0, "regression_center")))
        return;
    int64_t variables = ica_model_variables(report->model);
    int64_t columns = ica_model_criteria(report->model) * report->clusters;
    g_auto(cli_grid) grid = grid_new(WIDE_CELL);
    g_autoptr(GArray) groups = figures_attach(&grid);
    for (int64_t k = 0; k < ica_model_criteria(report->model); k++)
        add_headings(report, k, &grid);
    regressions table = {new_cells(columns * variables), new_cells(columns), new_cells(columns)};
    for (int64_t cluster = 0; cluster < report->clusters; cluster++)
        add_cluster(report, cluster, &table);
    figures_add(&grid, groups, (void *)report->names->pdata, (guint)variables, table.slopes,
                "%.4g");
    g_ptr_array_add(grid.labels, g_strdup(""));
    figures_add(&grid, groups, (const char *[]){"intercept"}, 1, table.intercepts, "%.4g");
    figures_add(&grid, groups, (const char *[]){"noise, in sample"}, 1, table.noise, "%.4g");
    printf("\nSlopes: the change in each criterion for one unit of each variable\n");
    if (report->clusters > 1)
        printf("(near those of all rows where a variable hardly varies in the cluster)\n");
    grid_print(&grid);
}
