/* One tile of rows, as a pass hands it to a stage's callback. */
#ifndef ICAI_TILE_H
#define ICAI_TILE_H

#include "kernels/kernels.h"
#include "pass/rows.h"

/* Every value is finite. Rows that are masked, dropped or only padding have weight 0, and hold a
 * copy of a row that counts, so that they cannot overflow where the others do not. */
typedef struct icai_tile {
    const icai_kernels *kernels; /* for double */
    int64_t first;               /* among this rank's rows; a multiple of ICAI_TILE */
    int64_t count;
    int64_t rows;    /* `count`, padded for the kernels */
    int64_t used;    /* rows with a positive weight */
    int64_t dropped; /* under missing=drop */
    double *values;  /* the columns of x, then of y */
    double *weights;
    double *scratch;
    double *sums;
    double *maxima;
    icai_lookahead *ahead;
} icai_tile;

/* Column `col` of a tile's worth of doubles. */
#define ICAI_COLUMN(values, col) ((values) + (int64_t)(col) * ICAI_TILE)

/* A cell that no fit can use. */
typedef struct icai_bad_cell {
    const char *name;
    int64_t row;
    int64_t col;
    double value;
} icai_bad_cell;

/* Fills a tile whose `first`, `count` and `rows` are set. `table` holds the rows from stored row
 * `table_first` on. Returns false, and the cell, if one is bad. */
bool icai_load_tile(const icai_rows *rows, const icai_table *table, int64_t table_first,
                    icai_tile *tile, icai_bad_cell *bad);

/* If few of a tile's rows have weight, moves it to a copy of just those, in width + 1 columns of
 * `room`. It then serves only for weighted sums. */
void icai_pack_tile(icai_tile *tile, int64_t width, double *room);

/* Raises two maxima, minus the least value and the greatest, by the rows whose level reaches
 * `floor`. */
void icai_widen_range(const double *values, const double *levels, double floor, int64_t count,
                      double maxima[2]);

#endif
