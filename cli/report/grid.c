#include "report/grid.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* Just under half of the page. */
constexpr int WIDEST_LABEL = 38;
constexpr int GROUP_GAP = 3;

cli_grid grid_new(int cell_width)
{
    return (cli_grid){.labels = g_ptr_array_new_with_free_func(g_free),
                      .headings = g_ptr_array_new_with_free_func(g_free),
                      .groups = g_ptr_array_new_with_free_func(g_free),
                      .cell_width = cell_width};
}

void grid_clear(cli_grid *grid)
{
    g_ptr_array_unref(grid->labels);
    g_ptr_array_unref(grid->headings);
    g_ptr_array_unref(grid->groups);
}

/* Some neighbouring columns that fit on the page. */
typedef struct cli_panel {
    const cli_grid *grid;
    int label_width;
    guint first, end;
} cli_panel;

static bool starts_group(const cli_panel *panel, guint column)
{
    const GPtrArray *groups = panel->grid->groups;
    return groups->len > 0 && (column == panel->first ||
                               strcmp(groups->pdata[column], groups->pdata[column - 1]) != 0);
}

static int column_cells(const cli_panel *panel, guint column)
{
    return panel->grid->cell_width + (starts_group(panel, column) ? GROUP_GAP : 0);
}

/* Takes the columns that fit, but does not split a group that could have the next panel whole. */
static guint end_of_panel(const cli_panel *panel)
{
    guint count = panel->grid->headings->len, end = panel->first, last_group = panel->first;
    for (int used = panel->label_width; end < count; end++) {
        last_group = starts_group(panel, end) ? end : last_group;
        used += column_cells(panel, end);
        if (used > PAGE_WIDTH && end > panel->first)
            return last_group > panel->first ? last_group : end;
    }
    return end;
}

static void print_right(const char *text, int width)
{
    printf("%*s%s", MAX(width - text_width(text), 1), "", text);
}

static void print_groups(const cli_panel *panel)
{
    printf("%*s", panel->label_width, "");
    int width = 0;
    for (guint column = panel->first; column < panel->end; column++) {
        width += column_cells(panel, column);
        if (column + 1 == panel->end || starts_group(panel, column + 1)) {
            print_right(panel->grid->groups->pdata[column], width);
            width = 0;
        }
    }
    putchar('\n');
}

static void print_row(const cli_panel *panel, guint row)
{
    const cli_grid *grid = panel->grid;
    const char *label = grid->labels->pdata[row];
    if (*label)
        text_print_padded(label, panel->label_width);
    for (guint column = panel->first; *label && column < panel->end; column++) {
        char text[GRID_CELL_BYTES];
        grid->fill(grid->user, row, column, text);
        print_right(text, column_cells(panel, column));
    }
    putchar('\n');
}

static void print_panel(const cli_panel *panel)
{
    putchar('\n');
    if (panel->grid->groups->len > 0)
        print_groups(panel);
    printf("%*s", panel->label_width, "");
    for (guint column = panel->first; column < panel->end; column++)
        print_right(panel->grid->headings->pdata[column], column_cells(panel, column));
    putchar('\n');
    for (guint row = 0; row < panel->grid->labels->len; row++)
        print_row(panel, row);
}

void grid_print(const cli_grid *grid)
{
    cli_panel panel = {.grid = grid};
    for (guint row = 0; row < grid->labels->len; row++)
        panel.label_width =
            CLAMP(text_width(grid->labels->pdata[row]), panel.label_width, WIDEST_LABEL);
    for (; panel.first < grid->headings->len; panel.first = panel.end) {
        panel.end = end_of_panel(&panel);
        print_panel(&panel);
    }
}
