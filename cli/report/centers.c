/* The table of each cluster's means. */
#include "report/sections.h"

#include "report/figures.h"

#include <math.h>
#include <stdio.h>

/* Memberships near zero leave a mean such as 1e-40, which reads better as 0. A soft gate leaves a
 * dummy more than that, up to about a thousandth of its mean elsewhere. */
static void zero_negligible(GArray *means, guint rows, guint row, bool dummy)
{
    double largest = 0;
    for (guint i = row; i < means->len; i += rows)
        largest = fmax(largest, fabs(value_at(means, i)));
    for (guint i = row; i < means->len; i += rows)
        if (fabs(value_at(means, i)) < (dummy ? 2e-3 : 1e-9) * largest)
            g_array_index(means, double, i) = 0;
}

void print_centers(const cli_report *report)
{
    if (report->clusters == 1)
        return;
    g_auto(cli_grid) grid = grid_new(WIDE_CELL);
    g_autoptr(GArray) groups = figures_attach(&grid);
    GArray *means = g_array_new(FALSE, FALSE, sizeof(double));
    guint variables = (guint)ica_model_variables(report->model);
    guint rows = variables + (guint)ica_model_criteria(report->model);
    for (int64_t cluster = 0; cluster < report->clusters; cluster++) {
        g_autoptr(GArray) x = report_array(report, cluster, "center");
        g_autoptr(GArray) y = report_array(report, cluster, "criteria_center");
        for (guint i = 0; i < rows; i++) {
            double mean = i < variables ? value_at(x, i) : value_at(y, i - variables);
            g_array_append_val(means, mean);
        }
        g_ptr_array_add(grid.headings, cluster_name(cluster));
    }
    for (guint k = 0, row = 0; k < report->schema.columns->len; k++) {
        const cli_column *column = report->schema.columns->pdata[k];
        for (guint end = row + column_width(column); row < MIN(end, rows); row++)
            zero_negligible(means, rows, row, column->categories);
    }
    figures_add(&grid, groups, (void *)report->names->pdata, rows, means, "%.4g");
    printf("\nMeans in each cluster\n");
    grid_print(&grid);
}
