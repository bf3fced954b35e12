#include "pass/tile.h"

#include "core/view.h"

#include <math.h>

/* Columns that are loaded at a time, so that the lines being filled stay in the cache. */
constexpr int64_t PANEL = 128;

static bool load_in_panels(const icai_kernels *kernels, ica_matrix view, int64_t first,
                           const int64_t *picks, int64_t count, double *values)
{
    bool clean = true;
    for (int64_t col = 0, cols = view.cols; col < cols; col += PANEL) {
        ica_matrix panel = view;
        panel.cols = icai_min(PANEL, cols - col);
        panel.data = (const char *)view.data + col * view.col_stride * icai_type_size(view.type);
        clean &= kernels->load(&panel, first, picks, count, ICAI_COLUMN(values, col));
    }
    return clean;
}

static bool find_bad_value(const icai_rows *rows, const icai_tile *tile, int64_t j,
                           icai_bad_cell *bad)
{
    int64_t variables = rows->table.x.cols;
    for (int64_t col = 0; col < icai_width(rows); col++) {
        double value = ICAI_COLUMN(tile->values, col)[j];
        if (!isfinite(value)) {
            *bad = col < variables ? (icai_bad_cell){rows->x_name, j, col, value}
                                   : (icai_bad_cell){"y", j, col - variables, value};
            return true;
        }
    }
    return false;
}

/* The slow way, for a tile that is known to hold something odd. */
static bool screen(const icai_rows *rows, icai_tile *tile, icai_bad_cell *bad)
{
    for (int64_t j = 0; j < tile->count; j++) {
        double weight = tile->weights[j];
        if (weight < 0 || !isfinite(weight))
            *bad = (icai_bad_cell){"weights", j, 0, weight};
        else if (weight == 0 || !find_bad_value(rows, tile, j, bad))
            continue;
        if (!rows->drop_missing || isfinite(bad->value)) {
            bad->row = icai_stored_row(rows, tile->first + j);
            return false;
        }
        tile->weights[j] = 0;
        tile->dropped++;
    }
    return true;
}

static bool any_negative(const double *values, int64_t count)
{
    double least = 0;
    for (int64_t j = 0; j < count; j++)
        least = values[j] < least ? values[j] : least;
    return least < 0;
}

static void scale_and_count_weights(icai_tile *tile, double factor)
{
    tile->used = 0;
    for (int64_t j = 0; j < tile->count; j++) {
        tile->weights[j] *= factor;
        tile->used += tile->weights[j] > 0;
    }
}

static void patch_unused_rows(icai_tile *tile, int64_t width)
{
    if (tile->used == 0) {
        memset(tile->values, 0, (size_t)width * ICAI_TILE * sizeof(double));
        return;
    }
    int64_t source = 0;
    while (tile->weights[source] == 0)
        source++;
    tile->kernels->patch(tile->values, width, tile->weights, source, tile->rows);
}

static void mask_outliers(const icai_fence *fence, icai_tile *tile, int64_t width)
{
    alignas(ICAI_ALIGNMENT) double distances[ICAI_TILE];
    icai_fence_distances(fence, tile->kernels, tile->values, tile->rows, distances);
    int64_t used = tile->used;
    for (int64_t j = 0; j < tile->count; j++) {
        if (icai_is_outside(distances[j]) && tile->weights[j] > 0) {
            tile->weights[j] = 0;
            tile->used--;
        }
    }
    if (tile->used < used)
        patch_unused_rows(tile, width);
}

bool icai_load_tile(const icai_rows *rows, const icai_table *table, int64_t table_first,
                    icai_tile *tile, icai_bad_cell *bad)
{
    const icai_kernels *kernels = tile->kernels;
    int64_t list[ICAI_TILE], *picks = rows->sampling ? list : nullptr;
    int64_t first = tile->first - table_first, count = tile->count;
    for (int64_t j = 0; picks && j < count; j++)
        picks[j] = icai_stored_row(rows, tile->first + j);

    bool clean = load_in_panels(kernels, table->x, first, picks, count, tile->values);
    if (rows->table.y.cols > 0)
        clean &=
            kernels->load(&table->y, first, picks, count, ICAI_COLUMN(tile->values, table->x.cols));
    bool weighted = table->weights.cols > 0;
    if (weighted)
        clean &= kernels->load(&table->weights, first, picks, count, tile->weights) &&
                 !any_negative(tile->weights, count);
    else
        kernels->fill(1, tile->rows, tile->weights);
    memset(tile->weights + count, 0, (size_t)(tile->rows - count) * sizeof(double));

    tile->used = count;
    tile->dropped = 0;
    if (!clean && !screen(rows, tile, bad))
        return false;
    for (int64_t j = 0; rows->fold.count > 0 && j < count; j++)
        if (!icai_fold_keeps(&rows->fold,
                             rows->stored_first + icai_stored_row(rows, tile->first + j)))
            tile->weights[j] = 0;
    if (weighted || !clean || rows->fold.count > 0 || rows->weight_factor != 1)
        scale_and_count_weights(tile, rows->weight_factor);
    if (tile->used < tile->rows)
        patch_unused_rows(tile, icai_width(rows));
    if (rows->fence && tile->used > 0)
        mask_outliers(rows->fence, tile, icai_width(rows));
    return true;
}

void icai_pack_tile(icai_tile *tile, int64_t width, double *room)
{
    int64_t picks[ICAI_TILE], count = 0;
    for (int64_t seen = 0; seen < tile->rows;) {
        for (int64_t end = seen + ICAI_STRIP; seen < end; seen++) {
            picks[count] = seen;
            count += tile->weights[seen] > 0;
        }
        /* Packing pays only if it drops a third of the rows. On two parted clusters, a bound of 1/3
         * takes the same time, and packing every tile 1.4 times as long. */
        if (3 * count > 2 * seen)
            return;
    }
    int64_t rows = icai_round_up(count, ICAI_STRIP);
    for (int64_t k = 0; k < rows; k++) {
        picks[k] = k < count ? picks[k] : 0;
        room[k] = k < count ? tile->weights[picks[k]] : 0;
    }
    for (int64_t col = 0; col < width; col++) {
        const double *restrict from = ICAI_COLUMN(tile->values, col);
        double *restrict to = ICAI_COLUMN(room, 1 + col);
        for (int64_t k = 0; k < rows; k++)
            to[k] = from[picks[k]];
    }
    tile->rows = rows;
    tile->weights = room;
    tile->values = ICAI_COLUMN(room, 1);
}

void icai_widen_range(const double *values, const double *levels, double floor, int64_t count,
                      double maxima[2])
{
    double least = -maxima[0], greatest = maxima[1];
    for (int64_t j = 0; j < count; j++) {
        if (values[j] < least && levels[j] >= floor)
            least = values[j];
        if (values[j] > greatest && levels[j] >= floor)
            greatest = values[j];
    }
    maxima[0] = -least;
    maxima[1] = greatest;
}
