/* Centring, and sums down the columns of a tile of doubles. */
#ifndef ICAI_STATISTICS_H
#define ICAI_STATISTICS_H

#include "kernels/vector.h"

#include <math.h>

/* One register of doubles, and as many values of the table's precision. */
enum { DOUBLE_LANES = VECTOR_BITS / 64 };
typedef VECTOR_OF(double, DOUBLE_LANES) wide;
typedef VECTOR_OF(real, DOUBLE_LANES) narrow;

INLINE double entry_or(const double *values, int64_t i, double otherwise)
{
    return values ? values[i] : otherwise;
}

static void center(const double *in, int64_t cols, icai_frame frame, const double *row_factors,
                   int64_t rows, void *out)
{
    const wide *factors = (const wide *)row_factors;
    for (int64_t i = 0; i < cols; i++) {
        const wide *from = (const wide *)(in + i * ICAI_TILE);
        narrow *to = (narrow *)((real *)out + i * ICAI_TILE);
        double middle = entry_or(frame.center, i, 0), scale = entry_or(frame.scale, i, 1);
        for (int64_t v = 0; v < rows / DOUBLE_LANES; v++) {
            wide r = (from[v] - middle) * scale;
            if (factors)
                r *= factors[v];
            to[v] = __builtin_convertvector(r, narrow);
        }
    }
}

static void center_rows(const double *in, int64_t cols, icai_frame frame,
                        const double *column_factors, int64_t rows, void *out)
{
    const wide *middles = (const wide *)frame.center, *scales = (const wide *)frame.scale;
    for (int64_t i = 0; i < cols; i++) {
        const wide *from = (const wide *)(in + i * ICAI_TILE);
        narrow *to = (narrow *)((real *)out + i * ICAI_TILE);
        double factor = column_factors[i];
        for (int64_t v = 0; v < rows / DOUBLE_LANES; v++) {
            wide r = {};
            if (factor != 0)
                r = (from[v] - middles[v]) * scales[v] * factor;
            to[v] = __builtin_convertvector(r, narrow);
        }
    }
}

#if ICAI_BITS == 64

static void fill(double value, int64_t rows, double *out)
{
    for (int64_t v = 0; v < rows / LANES; v++)
        ((vec *)out)[v] = splat(value);
}

static double total(const double *values, int64_t rows)
{
    const vec *from = (const vec *)values;
    vec even = {0}, odd = {0};
    for (int64_t v = 0; v < rows / LANES; v += 2) {
        even += from[v];
        odd += from[v + 1];
    }
    return lane_sum(even + odd);
}

static void roots(const double *values, int64_t rows, double *out)
{
    for (int64_t j = 0; j < rows; j++)
        out[j] = sqrt(values[j]);
}

INLINE double run_sum(const vec parts[RUN])
{
    return lane_sum(parts[0] + parts[1] + (parts[2] + parts[3]));
}

/* Values of a size that it would bring to 1 have squares 260 decades inside a double's range. */
INLINE bool is_moderate(double scale)
{
    return scale > 1e-20 && scale < 1e20;
}

INLINE void column_powers(bool tails, const vec *x, double middle, double scale, const vec *weights,
                          int64_t vectors, icai_power_sums *sums)
{
    /* Scaling the sums spares a third of the products, if the squares are safe without it. */
    bool late = !tails && is_moderate(scale);
    vec first[RUN] = {0}, second[RUN] = {0}, third[RUN] = {0}, fourth[RUN] = {0}, size[RUN] = {0};
    for (int64_t at = 0; at < vectors; at += RUN) {
        UNROLL
        for (int v = 0; v < RUN; v++) {
            vec r = x[at + v] - middle;
            if (!late)
                r *= scale;
            vec weighted = weights[at + v] * r;
            first[v] += weighted;
            second[v] += weighted * r;
            third[v] += weighted * r * r;
            fourth[v] += weighted * r * r * r;
            size[v] += magnitude(weighted);
        }
    }
    sums->first += run_sum(first) * (late ? scale : 1);
    sums->second += run_sum(second) * (late ? scale * scale : 1);
    if (tails) {
        sums->third += run_sum(third);
        sums->fourth += run_sum(fourth);
        sums->magnitude += run_sum(size);
    }
}

static void powers(const double *in, int64_t cols, icai_frame frame, const double *weights,
                   int64_t rows, bool tails, icai_power_sums *sums)
{
    const column *x = (const column *)in;
    const vec *w = (const vec *)weights;
    for (int64_t i = 0; i < cols; i++) {
        double middle = entry_or(frame.center, i, 0), scale = entry_or(frame.scale, i, 1);
        if (tails)
            column_powers(true, x[i], middle, scale, w, rows / LANES, sums + i);
        else
            column_powers(false, x[i], middle, scale, w, rows / LANES, sums + i);
    }
}

/* Which multiplications are left to the end of each row's sum, since all the columns share them. */
typedef enum sharing { NOTHING, FACTOR, FACTOR_AND_SCALE } sharing;

INLINE void squares_sharing(sharing shared, bool storing, const column *in, int64_t cols,
                            icai_frame frame, const double *factors, int64_t rows, column *r,
                            vec *costs, icai_lookahead *ahead)
{
    enum { WIDTH = 2 * RUN };
    icai_lookahead own = *ahead;
    double common = entry_or(factors, 0, 1) *
                    (shared == FACTOR_AND_SCALE ? icai_square(entry_or(frame.scale, 0, 1)) : 1);
    for (int64_t at = 0; at < rows / LANES; at += WIDTH) {
        vec sum[WIDTH] = {0};
        for (int64_t i = 0; i < cols; i++) {
            double middle = entry_or(frame.center, i, 0), scale = entry_or(frame.scale, i, 1);
            double factor = entry_or(factors, i, 1);
            const vec *from = &in[i][at];
            vec *to = storing ? &r[i][at] : nullptr;
            look_ahead(&own);
            UNROLL
            for (int v = 0; v < WIDTH; v++) {
                vec deviation = from[v] - middle;
                if (shared != FACTOR_AND_SCALE)
                    deviation *= scale;
                sum[v] += (shared == NOTHING ? factor : 1) * deviation * deviation;
                if (storing)
                    to[v] = deviation;
            }
        }
        UNROLL
        for (int v = 0; v < WIDTH; v++)
            costs[at + v] += (shared == NOTHING ? 1 : common) * sum[v];
    }
    *ahead = own;
}

INLINE bool are_equal(const double *values, int64_t count)
{
    return !values || memcmp(values, values + 1, (size_t)(count - 1) * sizeof *values) == 0;
}

static void squares(const double *in, int64_t cols, icai_frame frame, const double *factors,
                    int64_t rows, double *r, double *cost, icai_lookahead *ahead)
{
    const column *x = (const column *)in;
    vec *costs = (vec *)cost;
    if (cols == 0)
        return;
    if (!are_equal(factors, cols))
        squares_sharing(NOTHING, r, x, cols, frame, factors, rows, (column *)r, costs, ahead);
    else if (r)
        squares_sharing(FACTOR, true, x, cols, frame, factors, rows, (column *)r, costs, ahead);
    else if (!are_equal(frame.scale, cols) || !is_moderate(entry_or(frame.scale, 0, 1)))
        squares_sharing(FACTOR, false, x, cols, frame, factors, rows, nullptr, costs, ahead);
    else
        squares_sharing(FACTOR_AND_SCALE, false, x, cols, frame, factors, rows, nullptr, costs,
                        ahead);
}

#endif
#endif
