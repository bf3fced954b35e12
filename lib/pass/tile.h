/* One tile of rows, as a pass hands it to a stage's callback. */
#ifndef ICAI_TILE_H
#define ICAI_TILE_H

#include "kernels/kernels.h"
#include "pass/rows.h"

/* Columns that a wide tile holds at a time: 229 kB, which stay in the second cache. */
constexpr int64_t ICAI_PANEL = 64;

/* A cell that no fit can use. */
typedef struct icai_bad_cell {
    const char *name;
    int64_t row;
    int64_t col;
    double value;
} icai_bad_cell;

/* Where a tile's values come from. */
typedef struct icai_loader {
    const icai_rows *rows;
    const icai_table *table; /* it holds the rows from stored row `table_first` on */
    int64_t table_first;
    int64_t picks[ICAI_TILE]; /* if the rows are a sample */
    double *room;             /* icai_loader_room() columns; NULL if tiles are loaded whole */
    icai_bad_cell bad;        /* it has a name once one is found */
} icai_loader;

/* Every value is finite. Rows that are masked, dropped or only padding have weight 0, and hold a
 * copy of a row that counts, so that they cannot overflow where the others do not. */
typedef struct icai_tile {
    const icai_kernels *kernels; /* for double */
    int64_t first; /* among this rank's rows; in a pass with sums, a multiple of ICAI_TILE */
    int64_t count;
    int64_t rows;    /* `count`, padded for the kernels */
    int64_t used;    /* rows with a positive weight */
    int64_t dropped; /* under missing=drop */
    double *values;  /* the columns of x, then of y */
    double *weights;
    double *scratch; /* it follows the last column of a whole tile */
    double *sums;
    double *maxima;
    icai_lookahead *ahead;

    int64_t first_col, end_col; /* all the columns, unless the pass is separable */
    double *column_sums;        /* from those of `first_col` on */
    icai_loader *loader;        /* unless NULL, `values` is only the room for one panel */
} icai_tile;

/* Column `col` of a tile's worth of doubles. */
#define ICAI_COLUMN(values, col) ((values) + (int64_t)(col) * ICAI_TILE)

/* Columns of room that it takes to load these rows a panel at a time. */
int64_t icai_loader_room(const icai_rows *rows);

/* Readies a tile whose `first`, `count` and `rows` are set. Returns false if a cell is bad, but a
 * tile that keeps its loader may find one only later. */
bool icai_load_tile(icai_loader *loader, icai_tile *tile);

/* False once a panel has held a bad cell. The pass will fail, so nothing should be written. */
static inline bool icai_is_sound(const icai_tile *tile)
{
    return !tile->loader || !tile->loader->bad.name;
}

/* Some of a tile's columns. They last until the tile is next read. */
typedef struct icai_panel {
    int64_t first;
    int64_t count;
    const double *values;
} icai_panel;

/* As many of the columns from `first` up to `end` as the tile holds at once. */
icai_panel icai_panel_at(const icai_tile *tile, int64_t first, int64_t end);

#define ICAI_EACH_PANEL(panel, tile, first_col, end_col)                                           \
    for (icai_panel panel = icai_panel_at(tile, first_col, end_col); (panel).count > 0;            \
         (panel) = icai_panel_at(tile, (panel).first + (panel).count, end_col))

/* The frame of the columns from `first` on. */
static inline icai_frame icai_frame_from(icai_frame frame, int64_t first)
{
    return (icai_frame){frame.center ? frame.center + first : nullptr,
                        frame.scale ? frame.scale + first : nullptr};
}

/* out = matrix r, where r is the tile's leading columns in a frame, times each row's factor unless
 * they are NULL. Each of the matrix's rows has no gaps. */
void icai_project(const icai_tile *tile, icai_mat matrix, icai_frame frame,
                  const double *row_factors, double *scratch, double *out);

/* Columns of scratch for that. */
static inline int64_t icai_projection_scratch(int64_t inputs)
{
    return icai_min(inputs, ICAI_PANEL);
}

/* As icai_fence_distances(). It needs a column of scratch for each that the fence reads. */
void icai_tile_distances(const icai_tile *tile, const icai_fence *fence, double *scratch,
                         double *distances);

/* If few of a whole tile's rows have weight, moves it to a copy of just those, in width + 1 columns
 * of `room`. It then serves only for weighted sums. */
void icai_pack_tile(icai_tile *tile, int64_t width, double *room);

/* Raises two maxima, minus the least value and the greatest, by the rows whose level reaches
 * `floor`. */
void icai_widen_range(const double *values, const double *levels, double floor, int64_t count,
                      double maxima[2]);

#endif
