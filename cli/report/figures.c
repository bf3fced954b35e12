#include "report/figures.h"

#include "report/arrays.h"

#include <math.h>

/* Figures in the order of the grid's columns, for one of its rows or a run of them. */
typedef struct row_group {
    guint first_row, rows;
    GArray *values;
    const char *format;
} row_group;

static void clear_group(void *entry)
{
    g_array_unref(((row_group *)entry)->values);
}

static void fill_from_groups(const void *user, guint row, guint column, char text[GRID_CELL_BYTES])
{
    const row_group *group = (const void *)((const GArray *)user)->data;
    while (row >= group->first_row + group->rows)
        group++;
    double value = value_at(group->values, (int64_t)column * group->rows + row - group->first_row);
    if (isnan(value))
        g_strlcpy(text, NO_FIGURE, GRID_CELL_BYTES);
    else
        g_ascii_formatd(text, GRID_CELL_BYTES, group->format, value);
}

GArray *figures_attach(cli_grid *grid)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(row_group));
    g_array_set_clear_func(groups, clear_group);
    grid->fill = fill_from_groups;
    grid->user = groups;
    return groups;
}

void figures_add(cli_grid *grid, GArray *groups, const char *const *labels, guint rows,
                 GArray *values, const char *format)
{
    row_group group = {grid->labels->len, rows, values, format};
    g_array_append_val(groups, group);
    for (guint row = 0; row < rows; row++)
        g_ptr_array_add(grid->labels, g_strdup(labels[row]));
}
