/* Matrix products on tiles, in blocks that fill the registers. */
#ifndef ICAI_PRODUCTS_H
#define ICAI_PRODUCTS_H

#include "kernels/vector.h"

/* Gives `statement` each size up to 6 as a constant, so that every edge block is unrolled too. */
#define WITH_CONSTANT(name, size, most, statement)                                                 \
    switch (size) {                                                                                \
        SIZE_CASE(name, 1, most, statement)                                                        \
        SIZE_CASE(name, 2, most, statement)                                                        \
        SIZE_CASE(name, 3, most, statement)                                                        \
        SIZE_CASE(name, 4, most, statement)                                                        \
        SIZE_CASE(name, 5, most, statement)                                                        \
        SIZE_CASE(name, 6, most, statement)                                                        \
    default:                                                                                       \
        unreachable();                                                                             \
    }
#define SIZE_CASE(name, value, most, statement)                                                    \
    case value:                                                                                    \
        if ((value) <= (most)) {                                                                   \
            const int(name) = (value);                                                             \
            statement;                                                                             \
        }                                                                                          \
        break;

/* The size of the next block. The last two share what is left, since a thin block cannot keep the
 * multipliers busy. */
INLINE int64_t next_block(int64_t left, int64_t most)
{
    return left <= most ? left : left < most + most / 2 ? left - left / 2 : most;
}

enum { COMBINE_HEIGHT = 6, COMBINE_WIDTH = REGISTERS / 8 };

/* What a block reads of each input. */
typedef vec slice[COMBINE_WIDTH];

/* Slices of one cache line, a column apart, fall in a quarter of the first cache's sets, so only
 * 128 stay there. More are copied side by side, as many at a time as fill half of it, if several
 * blocks will read them. */
enum { MOST_IN_PLACE = 96, PACKED = 256, LEAST_TO_PACK = 4 * COMBINE_HEIGHT };

/* A matrix, and how its product meets the outputs. */
typedef struct combination {
    const real *matrix;
    int64_t stride; /* of its rows */
    int64_t outputs, inputs;
    bool adding;
} combination;

/* The inputs' slices are `spacing` vectors apart. */
INLINE void combine_block(int height, combination by, const vec *in, int64_t spacing, int64_t at,
                          column *out, icai_lookahead *ahead)
{
    slice sum[COMBINE_HEIGHT] = {0};
    UNROLL
    for (int i = 0; i < height; i++) {
        UNROLL
        for (int v = 0; v < COMBINE_WIDTH; v++)
            sum[i][v] = by.adding ? out[i][at + v] : sum[i][v];
    }
    look_ahead_for(ahead, by.inputs);
    for (int64_t k = 0; k < by.inputs; k++) {
        UNROLL
        for (int i = 0; i < height; i++) {
            UNROLL
            for (int v = 0; v < COMBINE_WIDTH; v++)
                sum[i][v] += by.matrix[i * by.stride + k] * in[k * spacing + v];
        }
    }
    UNROLL
    for (int i = 0; i < height; i++) {
        UNROLL
        for (int v = 0; v < COMBINE_WIDTH; v++)
            out[i][at + v] = sum[i][v];
    }
}

INLINE void combine_slices(combination by, const vec *in, int64_t spacing, int64_t at, column *out,
                           icai_lookahead *ahead)
{
    for (int64_t i = 0, size; i < by.outputs; i += size, by.matrix += size * by.stride) {
        size = next_block(by.outputs - i, COMBINE_HEIGHT);
        WITH_CONSTANT(height, size, COMBINE_HEIGHT,
                      combine_block(height, by, in, spacing, at, out + i, ahead))
    }
}

static void combine_packed(combination by, const column *in, int64_t rows, column *out,
                           icai_lookahead *ahead)
{
    slice packed[PACKED];
    icai_lookahead own = *ahead;
    for (int64_t left = by.inputs; left > 0; left -= by.inputs) {
        by.inputs = next_block(left, PACKED);
        for (int64_t at = 0; at < rows / LANES; at += COMBINE_WIDTH) {
            for (int64_t k = 0; k < by.inputs; k++)
                for (int v = 0; v < COMBINE_WIDTH; v++)
                    packed[k][v] = in[k][at + v];
            combine_slices(by, (const vec *)packed, COMBINE_WIDTH, at, out, &own);
        }
        in += by.inputs;
        by.matrix += by.inputs;
        by.adding = true;
    }
    *ahead = own;
}

INLINE void combine_part(combination by, const column *in, int64_t rows, column *out,
                         icai_lookahead *ahead)
{
    if (sizeof(slice) <= ICAI_ALIGNMENT && by.inputs > MOST_IN_PLACE &&
        by.outputs >= LEAST_TO_PACK) {
        combine_packed(by, in, rows, out, ahead);
        return;
    }
    icai_lookahead own = *ahead;
    for (int64_t at = 0; at < rows / LANES; at += COMBINE_WIDTH)
        combine_slices(by, (const vec *)in + at, ICAI_TILE / LANES, at, out, &own);
    *ahead = own;
}

static void combine(const void *matrix, int64_t outputs, int64_t inputs, const void *in,
                    int64_t rows, void *out, icai_lookahead *ahead)
{
    combine_part((combination){matrix, inputs, outputs, inputs, false}, in, rows, out, ahead);
}

static void combine_more(const void *matrix, int64_t stride, int64_t outputs, int64_t inputs,
                         const void *in, int64_t rows, void *out, icai_lookahead *ahead)
{
    combine_part((combination){matrix, stride, outputs, inputs, true}, in, rows, out, ahead);
}

enum { CROSS_WIDTH = LANES < 4 ? 2 : 4, CROSS_HEIGHT = REGISTERS == 32 ? 6 : 12 / CROSS_WIDTH };

typedef VECTOR_OF(real, CROSS_WIDTH) few_reals;
typedef VECTOR_OF(double, CROSS_WIDTH) __attribute__((aligned(sizeof(double)))) few_doubles;

/* Adds the lane sum of each of CROSS_WIDTH vectors to its own double. Folding them into one vector
 * first shares most of the work. */
INLINE void add_lane_sums(vec *parts, int width, double *sums)
{
    UNROLL
    for (int j = 0; j < CROSS_WIDTH; j += 2) {
        BUTTERFLY(parts[j], parts[j + 1], 1);
        parts[j] += parts[j + 1];
    }
    if (CROSS_WIDTH == 4) {
        BUTTERFLY(parts[0], parts[CROSS_WIDTH - 2], 2);
        parts[0] += parts[CROSS_WIDTH - 2];
    }
    vec folded = parts[0];
    if (LANES > 8)
        folded += SHUFFLE(folded, folded, EACH_LANE(ACROSS, 8));
    if (LANES > 4)
        folded += SHUFFLE(folded, folded, EACH_LANE(ACROSS, 4));
    few_reals totals;
    memcpy(&totals, &folded, sizeof totals);
    if (width == CROSS_WIDTH)
        *(few_doubles *)sums += __builtin_convertvector(totals, few_doubles);
    else
        for (int j = 0; j < width; j++)
            sums[j] += totals[j];
}

/* A narrow block repeats its last column, which costs less than a kernel for each width. */
INLINE void cross_block(int height, const column *a, int width, const column *b, int64_t vectors,
                        double *sums, int64_t stride, icai_lookahead *ahead)
{
    vec sum[CROSS_HEIGHT][CROSS_WIDTH] = {0};
    const vec *right[CROSS_WIDTH];
    UNROLL
    for (int j = 0; j < CROSS_WIDTH; j++)
        right[j] = b[j < width ? j : width - 1];
    /* With 16 registers this loop is on the edge: looking ahead before it, or turning its inner
     * loops round, makes GCC spill a sum and halves its speed. */
    for (int64_t v = 0; v < vectors; v++) {
        look_ahead(ahead);
        UNROLL
        for (int i = 0; i < height; i++) {
            UNROLL
            for (int j = 0; j < CROSS_WIDTH; j++)
                sum[i][j] += a[i][v] * right[j][v];
        }
    }
    UNROLL
    for (int i = 0; i < height; i++)
        add_lane_sums(sum[i], width, sums + i * stride);
}

INLINE void cross_strip(int height, const column *a, const column *b, int64_t b_cols, int64_t rows,
                        double *sums, int64_t stride, icai_lookahead *ahead)
{
    for (int64_t j = 0; j < b_cols; j += CROSS_WIDTH)
        cross_block(height, a, (int)icai_min(CROSS_WIDTH, b_cols - j), b + j, rows / LANES,
                    sums + j, stride, ahead);
}

/* Columns of b that stay in the second cache while all of a goes by: 224 KiB. At 512 columns, half
 * as many take 8% longer, and no panels 20% to 40%. */
enum { PANEL = 512 / sizeof(real) };

static void cross_part(const column *a, int64_t a_cols, const column *b, int64_t b_cols,
                       int64_t rows, bool triangle, double *sums, icai_lookahead *ahead)
{
    icai_lookahead own = *ahead;
    for (int64_t j = 0; j < b_cols; j += PANEL)
        for (int64_t i = triangle ? j : 0, size; i < a_cols; i += size) {
            size = next_block(a_cols - i, CROSS_HEIGHT);
            int64_t reach = icai_min(PANEL, (triangle ? i + size : b_cols) - j);
            WITH_CONSTANT(
                height, size, CROSS_HEIGHT,
                cross_strip(height, a + i, b + j, reach, rows, sums + i * b_cols + j, b_cols, &own))
        }
    *ahead = own;
}

static void cross(const void *a, int64_t a_cols, const void *b, int64_t b_cols, int64_t rows,
                  double *sums, icai_lookahead *ahead)
{
    cross_part(a, a_cols, b, b_cols, rows, false, sums, ahead);
}

static void gram(const void *a, int64_t cols, int64_t rows, double *sums, icai_lookahead *ahead)
{
    cross_part(a, cols, a, cols, rows, true, sums, ahead);
}

#endif
