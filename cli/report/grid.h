/* Prints labelled rows of figures, in as many panels as the page's width calls for. */
#ifndef CLI_REPORT_GRID_H
#define CLI_REPORT_GRID_H

#include "base/common.h"

constexpr int GRID_CELL_BYTES = 32;

typedef struct cli_grid {
    GPtrArray *labels;   /* of the rows; an empty one leaves a blank line */
    GPtrArray *headings; /* of the columns */
    GPtrArray *groups;   /* a heading over each column, which neighbours share; may be empty */
    int cell_width;
    void (*fill)(const void *user, guint row, guint column, char text[GRID_CELL_BYTES]);
    const void *user;
} cli_grid;

/* The three lists start empty, and own their strings. */
cli_grid grid_new(int cell_width);
void grid_print(const cli_grid *grid);
void grid_clear(cli_grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_grid, grid_clear)

#endif
