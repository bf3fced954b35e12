#include "pass/tile.h"

#include "core/view.h"

#include <math.h>

static int64_t stored_width(const icai_rows *rows)
{
    return rows->table.x.cols + rows->table.y.cols;
}

int64_t icai_loader_room(const icai_rows *rows)
{
    return icai_max(ICAI_PANEL, rows->fence ? rows->fence->read_count : 0);
}

static bool load_view(const icai_loader *loader, const icai_tile *tile, ica_matrix view,
                      double *values)
{
    return tile->kernels->load(&view, tile->first - loader->table_first,
                               loader->rows->sampling ? loader->picks : nullptr, tile->count,
                               values);
}

/* A panel at a time, so that the lines being filled stay in the cache. Returns whether every value
 * is finite. */
static bool load_columns(const icai_loader *loader, const icai_tile *tile, int64_t first,
                         int64_t end, double *values)
{
    const icai_table *table = loader->table;
    bool clean = true;
    for (int64_t col = first, count; col < end; col += count) {
        bool in_x = col < table->x.cols;
        count = icai_min(ICAI_PANEL, (in_x ? icai_min(end, table->x.cols) : end) - col);
        clean &= load_view(
            loader, tile,
            icai_view_columns(in_x ? table->x : table->y, in_x ? col : col - table->x.cols, count),
            ICAI_COLUMN(values, col - first));
    }
    return clean;
}

/* Each row's first value that is not finite, and its column. */
typedef struct row_faults {
    double values[ICAI_TILE];
    int64_t cols[ICAI_TILE];
} row_faults;

static void find_faults(const icai_loader *loader, const icai_tile *tile, row_faults *faults)
{
    for (int64_t first = 0, width = stored_width(loader->rows); first < width;
         first += ICAI_PANEL) {
        int64_t end = icai_min(first + ICAI_PANEL, width);
        const double *values = loader->room ? loader->room : ICAI_COLUMN(tile->values, first);
        if (loader->room && load_columns(loader, tile, first, end, loader->room))
            continue;
        for (int64_t col = first; col < end; col++, values += ICAI_TILE)
            for (int64_t j = 0; j < tile->count; j++)
                if (!isfinite(values[j]) && isfinite(faults->values[j])) {
                    faults->values[j] = values[j];
                    faults->cols[j] = col;
                }
    }
}

/* The slow way, for a tile that may hold something odd. Returns how many rows it drops, or -1. */
static int64_t screen(icai_loader *loader, const icai_tile *tile)
{
    const icai_rows *rows = loader->rows;
    int64_t variables = rows->table.x.cols, dropped = 0;
    row_faults faults = {};
    find_faults(loader, tile, &faults);
    for (int64_t j = 0; j < tile->count; j++) {
        double weight = tile->weights[j];
        icai_bad_cell bad = {rows->x_name, j, faults.cols[j], faults.values[j]};
        if (weight < 0 || !isfinite(weight))
            bad = (icai_bad_cell){"weights", j, 0, weight};
        else if (weight == 0 || isfinite(bad.value))
            continue;
        else if (bad.col >= variables)
            bad = (icai_bad_cell){"y", j, bad.col - variables, bad.value};
        if (!rows->drop_missing || isfinite(bad.value)) {
            bad.row = icai_stored_row(rows, tile->first + j);
            loader->bad = bad;
            return -1;
        }
        tile->weights[j] = 0;
        dropped++;
    }
    return dropped;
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

static void patch_unused_rows(const icai_tile *tile, double *values, int64_t cols)
{
    if (tile->used == tile->rows)
        return;
    if (tile->used == 0) {
        memset(values, 0, (size_t)cols * ICAI_TILE * sizeof(double));
        return;
    }
    int64_t source = 0, from = tile->used == tile->count ? tile->rows - ICAI_STRIP : 0;
    while (tile->weights[source] == 0)
        source++;
    tile->kernels->patch(values + from, cols, tile->weights + from, source - from,
                         tile->rows - from);
}

static bool are_finite(const icai_tile *tile, const double *values, int64_t cols)
{
    bool finite = true;
    for (int64_t col = 0; col < cols; col++)
        for (int64_t j = 0; j < tile->count; j++)
            finite &= isfinite(ICAI_COLUMN(values, col)[j]);
    return finite;
}

/* For a tile whose weights are settled. In place of a bad cell's columns, it gives zeros. */
static void load_patched(icai_loader *loader, const icai_tile *tile, int64_t first, int64_t end,
                         double *values)
{
    bool clean = load_columns(loader, tile, first, end, values) || loader->rows->unscreened;
    patch_unused_rows(tile, values, end - first);
    if (clean || are_finite(tile, values, end - first))
        return;
    if (!loader->bad.name)
        screen(loader, tile);
    for (int64_t col = 0; col < end - first; col++)
        tile->kernels->fill(0, tile->rows, ICAI_COLUMN(values, col));
}

static void load_listed(icai_loader *loader, const icai_tile *tile, const int64_t *columns,
                        int64_t count, double *values)
{
    for (int64_t i = 0; i < count; i++)
        load_patched(loader, tile, columns[i], columns[i] + 1, ICAI_COLUMN(values, i));
}

static void measure_distances(icai_loader *loader, const icai_tile *tile, const icai_fence *fence,
                              double *room, double *distances)
{
    if (loader)
        load_listed(loader, tile, fence->reads, fence->read_count, room);
    icai_fence_distances(loader ? fence->compact : fence, tile->kernels,
                         loader ? room : tile->values, tile->rows, distances);
}

void icai_tile_distances(const icai_tile *tile, const icai_fence *fence, double *scratch,
                         double *distances)
{
    measure_distances(tile->loader, tile, fence, scratch, distances);
}

static void mask_outliers(icai_loader *loader, icai_tile *tile)
{
    alignas(ICAI_ALIGNMENT) double distances[ICAI_TILE];
    measure_distances(loader->room ? loader : nullptr, tile, loader->rows->fence, loader->room,
                      distances);
    int64_t used = tile->used;
    for (int64_t j = 0; j < tile->count; j++) {
        if (icai_is_outside(distances[j]) && tile->weights[j] > 0) {
            tile->weights[j] = 0;
            tile->used--;
        }
    }
    if (tile->used < used && !loader->room)
        patch_unused_rows(tile, tile->values, stored_width(loader->rows));
}

static bool load_weights(const icai_loader *loader, const icai_tile *tile)
{
    bool clean = true;
    if (loader->table->weights.cols > 0)
        clean = load_view(loader, tile, loader->table->weights, tile->weights) &&
                !any_negative(tile->weights, tile->count);
    else
        tile->kernels->fill(1, tile->rows, tile->weights);
    memset(tile->weights + tile->count, 0, (size_t)(tile->rows - tile->count) * sizeof(double));
    return clean;
}

bool icai_load_tile(icai_loader *loader, icai_tile *tile)
{
    const icai_rows *rows = loader->rows;
    int64_t count = tile->count, width = stored_width(rows);
    for (int64_t j = 0; rows->sampling && j < count; j++)
        loader->picks[j] = icai_stored_row(rows, tile->first + j);

    bool clean = loader->room
                     ? !rows->drop_missing
                     : load_columns(loader, tile, 0, width, tile->values) || rows->unscreened;
    clean &= load_weights(loader, tile);
    tile->used = count;
    tile->dropped = clean ? 0 : screen(loader, tile);
    if (tile->dropped < 0)
        return false;
    for (int64_t j = 0; rows->fold.count > 0 && j < count; j++)
        if (!icai_fold_keeps(&rows->fold,
                             rows->stored_first + icai_stored_row(rows, tile->first + j)))
            tile->weights[j] = 0;
    for (int64_t j = 0; icai_is_dealt(rows) && j < count; j++)
        if (icai_is_vacant(rows, tile->first + j))
            tile->weights[j] = 0;
    if (rows->table.weights.cols > 0 || !clean || rows->fold.count > 0 || icai_is_dealt(rows) ||
        rows->weight_factor != 1)
        scale_and_count_weights(tile, rows->weight_factor);
    if (!loader->room)
        patch_unused_rows(tile, tile->values, width);
    if (rows->fence && tile->used > 0)
        mask_outliers(loader, tile);
    load_listed(loader, tile, rows->chosen, rows->chosen_count, tile->values);
    return !loader->bad.name;
}

icai_panel icai_panel_at(const icai_tile *tile, int64_t first, int64_t end)
{
    if (!tile->loader)
        return (icai_panel){first, end - first, ICAI_COLUMN(tile->values, first)};
    end = icai_min(end, first + ICAI_PANEL);
    if (first < end)
        load_patched(tile->loader, tile, first, end, tile->values);
    return (icai_panel){first, end - first, tile->values};
}

/* A strip of a panel stays in the first cache from its centring to its last product. */
void icai_project(const icai_tile *tile, icai_mat matrix, icai_frame frame,
                  const double *row_factors, double *scratch, double *out)
{
    const icai_kernels *kernels = tile->kernels;
    bool at_once = matrix.cols <= ICAI_PANEL && matrix.row_stride == matrix.cols;
    for (int64_t i = 0; !at_once && i < matrix.rows; i++)
        kernels->fill(0, tile->rows, ICAI_COLUMN(out, i));
    for (int64_t first = 0; first == 0 || first < matrix.cols; first += ICAI_PANEL) {
        icai_panel panel = icai_panel_at(tile, first, icai_min(first + ICAI_PANEL, matrix.cols));
        for (int64_t at = 0; at < tile->rows; at += ICAI_STRIP) {
            kernels->center(panel.values + at, panel.count, icai_frame_from(frame, first),
                            row_factors ? row_factors + at : nullptr, ICAI_STRIP, scratch);
            if (at_once)
                kernels->combine(matrix.values, matrix.rows, matrix.cols, scratch, ICAI_STRIP,
                                 out + at, tile->ahead);
            else
                kernels->combine_more(matrix.values + first, matrix.row_stride, matrix.rows,
                                      panel.count, scratch, ICAI_STRIP, out + at, tile->ahead);
        }
    }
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
