/* The table of each cluster's means. */
#include "report/sections.h"

#include "report/figures.h"

#include <math.h>
#include <stdio.h>

/* Memberships near zero leave a dummy with a mean such as 1e-40, which reads better as 0. */
static void zero_negligible(GArray *means, guint rows)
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
        g_ptr_array_add(grid.headings, g_strdup_printf("cluster %" G_GINT64_FORMAT, cluster + 1));
    }
    zero_negligible(means, rows);
    figures_add(&grid, groups, (void *)report->names->pdata, rows, means, "%.4g");
    printf("\nMeans in each cluster\n");
    grid_print(&grid);
}
