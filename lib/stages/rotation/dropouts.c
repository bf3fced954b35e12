#include "stages/rotation/dropouts.h"

#include "linalg/dense.h"
#include "pass/quantile.h"

#include <math.h>

/* Bounds the sample's memory. */
constexpr int64_t MOST_COLUMNS = 256;

/* Equal rows in succession, in a sample of 2,000 to 4,000. */
constexpr int64_t SHORTEST_RUN = 8;

/* Each costs every later pass a comparison for each row. */
constexpr int64_t MOST_POINTS = 64;

/* Of all the rows. More than this are the data itself. */
constexpr double MOST_STILL = 0.5;

/* If more of the other rows than this repeat the one before, the table is discrete or sorted. */
constexpr double MOST_REPEATS = 0.02;

/* In deviations: how near a source's resting value its output stays, given a fit's error. */
constexpr double AT_REST = 0.05;

/* A point is a fault if independent sources would rest there under this share as often. With a half
 * of the rows there and two Laplace sources, that share is 0.57. */
constexpr double UNEXPLAINED = 0.7;

/* The variance that the points add, beside the sources' 1. Less turns none by over a degree, so
 * silence, which lies at the mean, is left alone. */
constexpr double HARMLESS = 0.01;

static bool are_equal(icai_mat rows, int64_t i, int64_t j)
{
    return memcmp(&ICAI_AT(rows, i, 0), &ICAI_AT(rows, j, 0), (size_t)rows.cols * sizeof(double)) ==
           0;
}

typedef struct stillness {
    int64_t points;
    int64_t rows[MOST_POINTS]; /* of the sample: one at each point */
    double shares[MOST_POINTS];
    double repeats; /* the share of the rows that repeat the one before, in shorter runs */
} stillness;

static stillness find_runs(icai_mat sample)
{
    stillness found = {};
    for (int64_t first = 0, end; first < sample.rows; first = end) {
        for (end = first + 1; end < sample.rows && are_equal(sample, first, end);)
            end++;
        int64_t point = 0;
        while (end - first > 1 && point < found.points &&
               !are_equal(sample, first, found.rows[point]))
            point++;
        bool known = end - first > 1 && point < found.points;
        if (known || (end - first >= SHORTEST_RUN && point < MOST_POINTS)) {
            found.points += !known;
            found.rows[point] = first;
            found.shares[point] += (double)(end - first) / (double)sample.rows;
        } else {
            found.repeats += (double)(end - first - 1) / (double)sample.rows;
        }
    }
    return found;
}

/* Independent sources are all at rest as often as the product of each one's share. */
static double share_if_independent(icai_mat y, int64_t row)
{
    double product = 1;
    for (int64_t n = 0; n < y.cols; n++) {
        int64_t resting = 0;
        for (int64_t j = 0; j < y.rows; j++)
            resting += fabs(ICAI_AT(y, j, n) - ICAI_AT(y, row, n)) < AT_REST;
        product *= (double)resting / (double)y.rows;
    }
    return product;
}

icai_outsiders icai_find_dropouts(icai_call *call, const icai_cluster *fitted,
                                  const icai_column_stats *stats)
{
    if (!stats->stands_still || stats->variables > MOST_COLUMNS)
        return (icai_outsiders){};
    icai_mat sample = icai_sample_to_examine(call, stats);
    stillness found = find_runs(sample);
    if (found.repeats > MOST_REPEATS)
        return (icai_outsiders){};
    icai_mat y =
        icai_product_t(call, icai_less_row(call, sample, fitted->center), fitted->unmixing);
    int64_t count = 0;
    double still = 0, harm = 0;
    for (int64_t point = 0; point < found.points; point++) {
        int64_t row = found.rows[point];
        double share = found.shares[point];
        still += share;
        if (share_if_independent(y, row) < UNEXPLAINED * share) {
            harm += share * icai_dot(icai_row(y, row), icai_row(y, row));
            found.rows[count++] = row;
        }
    }
    if (still > MOST_STILL || harm < HARMLESS)
        return (icai_outsiders){};
    icai_mat nothing = icai_zeros(call, 1, sample.cols);
    return (icai_outsiders){icai_new_fence(call, fitted->center, nothing,
                                           icai_row_range(nothing, 0, 0),
                                           icai_rows_in_order(call, sample, found.rows, count)),
                            stats->used, icai_filled(call, 1, sample.cols, 1)};
}
