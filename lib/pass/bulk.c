/* Concentration steps (Rousseeuw and Van Driessen 1999) on a sample, from the columns' medians. */
#include "pass/bulk.h"

#include "core/ranks.h"
#include "linalg/orthogonal.h"
#include "pass/gather.h"
#include "pass/quantile.h"

#include <math.h>

/* Enough to see that a direction mixes sources: see icai_is_independent(). */
constexpr int64_t SAMPLE_ROWS = 2048;

/* Masked rows are sampled too, so the sample grows to make up for them, by up to this factor. */
constexpr int64_t MOST_GROWTH = 8;

/* The covariance of the nearest three quarters is then within a factor of 5 of the true one. */
constexpr int64_t ROWS_EACH_COLUMN = 8;

/* Bounds the time. Past it, the columns with the heaviest tails stand for the rest. */
constexpr int64_t MOST_COLUMNS = 256;

/* Quartiles from this many rows are good to a tenth of their range. */
constexpr int64_t ROWS_FOR_QUARTILES = 128;

constexpr double NEAREST = 0.75;
constexpr int CONCENTRATION_STEPS = 2;

/* The last step takes back the rows within this many times the nearest rows' reach, so that a
 * distance is in deviations of the ordinary rows, tails and all. */
constexpr double READMITTED = 3;

/* Of the largest eigenvalue: 450 roundings. */
constexpr double LEAST_VARIANCE = 1e-13;

/* Its square, times that of any whitener, is finite. */
constexpr double FURTHEST = 1e100;

icai_mat icai_sample_to_examine(icai_call *call, const icai_column_stats *stats)
{
    icai_rows rows = stats->rows;
    rows.seed = 0;
    int64_t step = icai_max(stats->used, rows.total / MOST_GROWTH) / SAMPLE_ROWS;
    icai_rows drawn = icai_sample(call, &rows, step);
    icai_mat all = icai_gather(call, &drawn);
    int64_t count = 0, width = all.cols - 1;
    for (int64_t j = 0; j < all.rows; j++)
        if (ICAI_AT(all, j, width) > 0)
            memmove(&ICAI_AT(all, count++, 0), &ICAI_AT(all, j, 0), (size_t)width * sizeof(double));
    return icai_block(all, 0, 0, count, width);
}

typedef struct column_frame {
    double center, spread;
    bool sparse;
} column_frame;

/* A sparse column, such as a dummy, has one value in most rows. Its spread is the usual size of the
 * other values, so that they are not far just for being rare. */
static column_frame frame_of_column(icai_mat column, double *room)
{
    int64_t count = icai_min(column.cols, ROWS_FOR_QUARTILES);
    for (int64_t j = 0; j < count; j++)
        room[j] = ICAI_AT(column, 0, j * column.cols / count);
    double median = icai_quantile(room, count, 0.5);
    double lower = icai_quantile(room, count, 0.25), upper = icai_quantile(room, count, 0.75);
    if (lower < median && median < upper)
        return (column_frame){median, upper - lower, false};
    count = 0;
    for (int64_t j = 0; j < column.cols; j++)
        if (ICAI_AT(column, 0, j) != median)
            room[count++] = fabs(ICAI_AT(column, 0, j) - median);
    return (column_frame){median, count > 0 ? icai_quantile(room, count, 0.25) : 0, true};
}

static double in_frame(const icai_bulk_frame *bulk, int64_t col, double value)
{
    double scale = bulk->scale.values[col], r = (value - bulk->center.values[col]) * scale;
    return scale == 0 ? 0 : fabs(r) < FURTHEST ? r : copysign(FURTHEST, r);
}

icai_mat icai_in_frame(icai_call *call, const icai_bulk_frame *bulk, icai_mat rows)
{
    icai_mat r = icai_zeros(call, rows.rows, bulk->center.cols);
    for (int64_t j = 0; j < r.rows; j++)
        for (int64_t col = 0; col < r.cols; col++)
            ICAI_AT(r, j, col) = in_frame(bulk, col, ICAI_AT(rows, j, col));
    return r;
}

/* The sample's examined columns, as the kernels take them. */
typedef struct tiled {
    const icai_kernels *kernels;
    int64_t rows, cols;
    double *r;    /* tile after tile */
    double *near; /* for each row, 1 or 0 */
    double *room; /* for one tile */
} tiled;

static double *tile_at(const tiled *sample, int64_t first_row)
{
    return sample->r + first_row * sample->cols;
}

static tiled in_tiles(icai_call *call, const icai_bulk_frame *bulk, const int64_t *columns,
                      int64_t count)
{
    int64_t rows = bulk->sample.rows, padded = icai_round_up(rows, ICAI_TILE);
    tiled sample = {icai_kernels_for(call->ctx, ICA_FLOAT64),
                    rows,
                    count,
                    ICAI_NEW(call, double, padded *count),
                    ICAI_NEW(call, double, padded),
                    icai_raw_scratch(call, ICAI_TILE * count, sizeof(double))};
    for (int64_t first = 0; first < rows; first += ICAI_TILE)
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < icai_min(ICAI_TILE, rows - first); j++)
                ICAI_COLUMN(tile_at(&sample, first), i)
    [j] = in_frame(bulk, columns[i], ICAI_AT(bulk->sample, first + j, columns[i]));
    return sample;
}

/* Of the examined columns. */
typedef struct ellipsoid {
    icai_mat mean;
    icai_mat whitener;
} ellipsoid;

/* Marks the rows within `slack` times the reach of the nearest ones, and returns their number. */
static double mark_nearest(icai_call *call, const tiled *sample, ellipsoid fit, double slack)
{
    icai_mat offsets = icai_product_t(call, fit.mean, fit.whitener);
    double *distances = ICAI_NEW(call, double, icai_round_up(sample->rows, ICAI_TILE));
    icai_lookahead nothing = {};
    for (int64_t first = 0; first < sample->rows; first += ICAI_TILE) {
        sample->kernels->combine(fit.whitener.values, sample->cols, sample->cols,
                                 tile_at(sample, first), ICAI_TILE, sample->room, &nothing);
        sample->kernels->squares(sample->room, sample->cols, (icai_frame){.center = offsets.values},
                                 nullptr, ICAI_TILE, nullptr, distances + first, &nothing);
    }
    memcpy(sample->near, distances, (size_t)sample->rows * sizeof *distances);
    double reach = slack * slack * icai_quantile(sample->near, sample->rows, NEAREST), count = 0;
    for (int64_t j = 0; j < sample->rows; j++)
        count += sample->near[j] = distances[j] <= reach;
    return count;
}

/* Of the `count` marked rows. */
static icai_mat mean_of(icai_call *call, const tiled *sample, double count)
{
    icai_mat mean = icai_zeros(call, 1, sample->cols);
    for (int64_t first = 0; first < sample->rows; first += ICAI_TILE)
        sample->kernels->cross(sample->near + first, 1, tile_at(sample, first), sample->cols,
                               ICAI_TILE, mean.values, &(icai_lookahead){});
    icai_scale(mean, 1 / count);
    icai_agree(call, mean.values, mean.cols);
    return mean;
}

static icai_mat covariance_of(icai_call *call, const tiled *sample, double count, icai_mat mean)
{
    icai_mat covariance = icai_zeros(call, sample->cols, sample->cols);
    for (int64_t first = 0; first < sample->rows; first += ICAI_TILE) {
        sample->kernels->center(tile_at(sample, first), sample->cols,
                                (icai_frame){.center = mean.values}, sample->near + first,
                                ICAI_TILE, sample->room);
        sample->kernels->gram(sample->room, sample->cols, ICAI_TILE, covariance.values,
                              &(icai_lookahead){});
    }
    for (int64_t i = 0; i < covariance.rows; i++)
        for (int64_t j = 0; j <= i; j++)
            ICAI_AT(covariance, j, i) = ICAI_AT(covariance, i, j);
    return icai_scaled(call, covariance, 1 / count);
}

/* `dense` is 0 for a sparse column, and `rounding` the noise that storing each has added. */
static ellipsoid ellipsoid_of(icai_call *call, const tiled *sample, double count, icai_mat dense,
                              icai_mat rounding)
{
    ellipsoid fit = {.mean = mean_of(call, sample, count)};
    icai_mat covariance = covariance_of(call, sample, count, fit.mean);
    icai_eigen eigen = icai_eigen_of(call, icai_scale_rows_cols(call, dense, covariance, dense));
    icai_mat noise =
        icai_row_lengths(call, icai_scale_rows_cols(call, ICAI_NONE, eigen.vectors, rounding));
    icai_mat factors = icai_filled(call, 1, sample->cols, 1);
    const double *values = eigen.values.values;
    for (int64_t k = 0; k < sample->cols; k++) {
        if (values[k] > fmax(LEAST_VARIANCE * values[0], icai_square(noise.values[k])))
            factors.values[k] = 1 / sqrt(values[k]);
    }
    fit.whitener = icai_scale_rows_cols(call, factors, eigen.vectors, ICAI_NONE);
    return fit;
}

/* Every step needs the whole sample: from 512 rows, blinks were now and then taken for faults. */
static ellipsoid concentrate(icai_call *call, const tiled *sample, icai_mat dense,
                             icai_mat rounding)
{
    ellipsoid fit = {icai_zeros(call, 1, sample->cols), icai_identity(call, sample->cols)};
    for (int step = 0; step <= CONCENTRATION_STEPS; step++) {
        double count = mark_nearest(call, sample, fit, step < CONCENTRATION_STEPS ? 1 : READMITTED);
        fit = ellipsoid_of(call, sample, count, dense, rounding);
    }
    return fit;
}

icai_bulk_frame icai_find_bulk(icai_call *call, icai_column_stats *stats)
{
    icai_mat sample = icai_sample_to_examine(call, stats);
    int64_t width = sample.cols, most = icai_min(MOST_COLUMNS, sample.rows / ROWS_EACH_COLUMN);
    icai_bulk_frame bulk = {icai_zeros(call, 1, width), icai_zeros(call, 1, width),
                            .whole = width <= most};
    icai_mat dense = icai_zeros(call, 1, width), rounding = icai_zeros(call, 1, width);
    int64_t *columns = icai_descending_order(call, stats->fourths), count = 0;
    double *room = ICAI_NEW(call, double, sample.rows);
    for (int64_t i = 0; i < width && count < most; i++) {
        int64_t col = columns[i];
        column_frame frame = frame_of_column(icai_col(sample, col), room);
        if (!isnormal(frame.spread) || !isnormal(LEAST_VARIANCE * frame.spread))
            continue;
        bulk.center.values[col] = frame.center;
        bulk.scale.values[col] = 1 / frame.spread;
        dense.values[count] = !frame.sparse;
        rounding.values[count] =
            stats->precision.values[col] * hypot(1, frame.center / frame.spread);
        columns[count++] = col;
    }
    if (count == 0)
        return bulk;
    bulk.whitener = icai_zeros(call, count, width);
    bulk.sample = sample;
    icai_mark mark = icai_here(call);
    tiled tiles = in_tiles(call, &bulk, columns, count);
    ellipsoid fit = concentrate(call, &tiles, icai_col_range(dense, 0, count),
                                icai_col_range(rounding, 0, count));
    for (int64_t i = 0; i < count; i++) {
        bulk.center.values[columns[i]] += fit.mean.values[i] / bulk.scale.values[columns[i]];
        icai_assign(icai_col(bulk.whitener, columns[i]), icai_col(fit.whitener, i));
    }
    icai_rewind(call, mark);
    return bulk;
}
