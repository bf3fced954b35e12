/* Between the caller's views, of any strides and either type, and tiles of doubles.
 *
 * `finite_check` gathers 0 times each value, so it stays 0 just while they are all finite.
 */
#ifndef ICAI_TRANSFER_H
#define ICAI_TRANSFER_H

#include "core/view.h"
#include "kernels/products.h"

typedef VECTOR_OF(double, LANES) __attribute__((aligned(sizeof(double)))) loose_doubles;
typedef VECTOR_OF(float, LANES) __attribute__((aligned(sizeof(float)))) loose_floats;

INLINE vec read_vector(ica_type type, const void *data, int64_t at)
{
    if (type == ICA_FLOAT64)
        return *(const loose_doubles *)((const double *)data + at);
    return __builtin_convertvector(*(const loose_floats *)((const float *)data + at), vec);
}

/* Returns what was written, which may have overflowed. */
INLINE vec write_vector(ica_type type, void *data, int64_t at, vec values)
{
    if (type == ICA_FLOAT64)
        return *(loose_doubles *)((double *)data + at) = values;
    loose_floats rounded = __builtin_convertvector(values, loose_floats);
    *(loose_floats *)((float *)data + at) = rounded;
    return __builtin_convertvector(rounded, vec);
}

INLINE double write_cell(const ica_matrix *view, int64_t row, int64_t col, double value)
{
    icai_set_cell(view, row, col, value);
    return view->type == ICA_FLOAT64 ? value : (float)value;
}

#define TRANSPOSE_STEP(square, span)                                                               \
    UNROLL                                                                                         \
    for (int i = 0; i < LANES; i++)                                                                \
        if ((span) < LANES && !(i & (span)))                                                       \
    BUTTERFLY((square)[i], (square)[(i + (span)) % LANES], span)

INLINE void transpose(vec square[LANES])
{
    TRANSPOSE_STEP(square, 1);
    TRANSPOSE_STEP(square, 2);
    TRANSPOSE_STEP(square, 4);
}

/* The last square of a row overlaps the one before it. */
INLINE int64_t square_start(int64_t col, int64_t cols)
{
    return icai_max(0, icai_min(col, cols - LANES));
}

/* How many of `count` rows can be moved in whole squares. Rows narrower than a vector can too, if
 * they lie end to end: a vector then runs on into the rows that follow. */
INLINE int64_t rows_in_squares(const ica_matrix *view, bool consecutive, int64_t count)
{
    if (view->col_stride != 1 || view->cols == 0)
        return 0;
    if (view->cols < LANES)
        count = consecutive && view->row_stride == view->cols ? count - LANES / view->cols : 0;
    return icai_max(0, count) / LANES * LANES;
}

/* The element may lie outside the view. */
INLINE void fetch(ica_matrix view, int64_t at)
{
    uintptr_t address = (uintptr_t)view.data + (uintptr_t)(at * icai_type_size(view.type));
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
}

/* A panel's rows are too short for the processor to see the next panel coming. */
INLINE void fetch_next_panel(ica_matrix view, int64_t row)
{
    for (int64_t col = 0; col < view.cols; col += ICAI_ALIGNMENT / icai_type_size(view.type))
        fetch(view, row * view.row_stride + view.cols + col);
}

INLINE vec load_squares(ica_matrix view, int64_t first, const int64_t *picks, int64_t count,
                        column *tile)
{
    vec finite_check = {0};
    for (int64_t j = 0; j < count; j += LANES) {
        for (int l = 0; view.row_stride > view.cols && l < LANES; l++)
            fetch_next_panel(view, picks ? picks[j + l] : first + j + l);
        for (int64_t col = 0; col < view.cols; col += LANES) {
            int64_t start = square_start(col, view.cols);
            vec square[LANES], zero = {0};
            UNROLL
            for (int l = 0; l < LANES; l++) {
                int64_t row = picks ? picks[j + l] : first + j + l;
                square[l] = read_vector(view.type, view.data, row * view.row_stride + start);
                zero += 0 * square[l];
            }
            finite_check += zero;
            transpose(square);
            UNROLL
            for (int l = 0; l < LANES; l++)
                if (l < view.cols)
                    tile[start + l][j / LANES] = square[l];
        }
    }
    return finite_check;
}

INLINE vec load_columns(ica_matrix view, int64_t first, int64_t count, column *tile)
{
    vec finite_check = {0};
    for (int64_t col = 0; col < view.cols; col++) {
        vec zero = {0};
        for (int64_t v = 0; v < count / LANES; v++) {
            /* A tile's part of a column is too short for the processor to see the next coming. */
            fetch(view, (col + 2) * view.col_stride + first + v * LANES);
            vec values =
                read_vector(view.type, view.data, col * view.col_stride + first + v * LANES);
            tile[col][v] = values;
            zero += 0 * values;
        }
        finite_check += zero;
    }
    return finite_check;
}

INLINE bool load_as(ica_type type, ica_matrix view, int64_t first, const int64_t *picks,
                    int64_t count, double *tile)
{
    view.type = type;
    bool by_column = view.row_stride == 1 && !picks;
    int64_t done = by_column ? count / LANES * LANES : rows_in_squares(&view, !picks, count);
    vec finite_check = by_column ? load_columns(view, first, done, (column *)tile)
                                 : load_squares(view, first, picks, done, (column *)tile);
    bool finite = lane_sum(finite_check) == 0;
    for (int64_t col = 0; col < view.cols && done < count; col++)
        for (int64_t j = done; j < count; j++) {
            double value = icai_cell(&view, picks ? picks[j] : first + j, col);
            tile[col * ICAI_TILE + j] = value;
            finite &= 0 * value == 0;
        }
    return finite;
}

static bool load(const ica_matrix *view, int64_t first, const int64_t *picks, int64_t count,
                 double *tile)
{
    return view->type == ICA_FLOAT64 ? load_as(ICA_FLOAT64, *view, first, picks, count, tile)
                                     : load_as(ICA_FLOAT32, *view, first, picks, count, tile);
}

/* What a narrow row's vector spills is overwritten by the rows that follow. */
INLINE vec store_squares(const column *tile, ica_matrix view, int64_t first, int64_t count)
{
    vec finite_check = {0};
    for (int64_t j = 0; j < count; j += LANES)
        for (int64_t col = 0; col < view.cols; col += LANES) {
            int64_t start = square_start(col, view.cols);
            vec square[LANES], zero = {0};
            UNROLL
            for (int l = 0; l < LANES; l++)
                square[l] = l < view.cols ? tile[start + l][j / LANES] : zero;
            transpose(square);
            UNROLL
            for (int l = 0; l < LANES; l++)
                zero += 0 * write_vector(view.type, icai_writable(&view),
                                         (first + j + l) * view.row_stride + start, square[l]);
            finite_check += zero;
        }
    return finite_check;
}

INLINE vec store_columns(const column *tile, ica_matrix view, int64_t first, int64_t count)
{
    vec finite_check = {0};
    for (int64_t col = 0; col < view.cols; col++)
        for (int64_t v = 0; v < count / LANES; v++)
            finite_check +=
                0 * write_vector(view.type, icai_writable(&view),
                                 col * view.col_stride + first + v * LANES, tile[col][v]);
    return finite_check;
}

INLINE bool store_as(ica_type type, const double *tile, ica_matrix view, int64_t first,
                     int64_t count)
{
    view.type = type;
    bool by_column = view.row_stride == 1;
    int64_t done = by_column ? count / LANES * LANES : rows_in_squares(&view, true, count);
    vec finite_check = by_column ? store_columns((const column *)tile, view, first, done)
                                 : store_squares((const column *)tile, view, first, done);
    bool finite = lane_sum(finite_check) == 0;
    for (int64_t j = done; j < count; j++)
        for (int64_t col = 0; col < view.cols; col++)
            finite &= 0 * write_cell(&view, first + j, col, tile[col * ICAI_TILE + j]) == 0;
    return finite;
}

static bool store(const double *tile, const ica_matrix *view, int64_t first, int64_t count)
{
    return view->type == ICA_FLOAT64 ? store_as(ICA_FLOAT64, tile, *view, first, count)
                                     : store_as(ICA_FLOAT32, tile, *view, first, count);
}

static void patch(double *tile, int64_t cols, const double *weights, int64_t source, int64_t rows)
{
    for (int64_t col = 0; col < cols; col++) {
        vec *values = ((column *)tile)[col], filler = splat(tile[col * ICAI_TILE + source]);
        for (int64_t v = 0; v < rows / LANES; v++)
            values[v] = CHOOSE(((const vec *)weights)[v] == 0, filler, values[v]);
    }
}

/* `width` vectors of one row's outputs, from output `first` on. */
INLINE vec map_block(int width, const icai_row_map *map, const ica_matrix *in, int64_t row,
                     int64_t first, const ica_matrix *out)
{
    int64_t stride = icai_round_up(map->outputs, ICAI_MOST_LANES);
    vec sum[RUN] = {0}, finite_check = {0};
    for (int64_t k = 0; k < map->inputs; k++) {
        double deviation = icai_cell(in, row, k) - map->center[k];
        UNROLL
        for (int v = 0; v < width; v++)
            sum[v] += deviation *
                      read_vector(ICA_FLOAT64, map->transposed, k * stride + first + v * LANES);
    }
    UNROLL
    for (int v = 0; v < width; v++) {
        loose_floats rounded;
        finite_check +=
            0 * write_vector(out->type, out->type == ICA_FLOAT64 ? (void *)&sum[v] : &rounded, 0,
                             sum[v]);
        UNROLL
        for (int l = 0; l < LANES; l++)
            if (first + v * LANES + l < map->outputs)
                icai_set_cell(out, row, first + v * LANES + l, sum[v][l]);
    }
    return finite_check;
}

INLINE bool map_rows_as(icai_row_map map, ica_matrix in, ica_matrix out)
{
    vec finite_check = {0};
    for (int64_t row = 0; row < in.rows; row++)
        for (int64_t i = 0; i < map.outputs; i += (int64_t)RUN * LANES)
            WITH_CONSTANT(width, icai_min(RUN, icai_divide_up(map.outputs - i, LANES)), RUN,
                          finite_check += map_block(width, &map, &in, row, i, &out))
    return lane_sum(finite_check) == 0;
}

static bool map_rows(const icai_row_map *map, const ica_matrix *in, const ica_matrix *out)
{
    /* The commonest case gets code of its own, in which the types and strides are constants. */
    if (in->rows == 1 && in->type == ICA_FLOAT64 && out->type == ICA_FLOAT64 &&
        in->col_stride == 1 && out->col_stride == 1 && map->outputs <= LANES) {
        ica_matrix row = ica_rows_f64(in->data, 1, 0), result = ica_rows_f64(out->data, 1, 0);
        return lane_sum(map_block(1, map, &row, 0, 0, &result)) == 0;
    }
    return map_rows_as(*map, *in, *out);
}

#endif
