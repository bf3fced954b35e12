/* Fills a grid with numbers, a group of rows at a time. */
#ifndef CLI_REPORT_FIGURES_H
#define CLI_REPORT_FIGURES_H

#include "report/grid.h"

/* Cells that hold "-0.12", and "-1.234e+05", with a gap before them. */
constexpr int NARROW_CELL = 7;
constexpr int WIDE_CELL = 11;

/* What stands for NaN. */
#define NO_FIGURE "—"

/* Makes the grid take its cells from the list that is returned, which must outlive its printing. */
GArray *figures_attach(cli_grid *grid);

/* Adds rows to the grid. Takes over `values`, which are stored column after column. */
void figures_add(cli_grid *grid, GArray *groups, const char *const *labels, guint rows,
                 GArray *values, const char *format);

#endif
