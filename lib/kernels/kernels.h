/* The tile kernels: everything that touches each value of the data.
 *
 * A tile holds some rows column by column, ICAI_TILE values apart, so that samples lie along the
 * vector lanes and any number of columns fills them. Tiles are aligned to ICAI_ALIGNMENT, and
 * `rows` is a multiple of ICAI_STRIP, so no kernel has a tail. Kernels add to their sums.
 */
#ifndef ICAI_KERNELS_H
#define ICAI_KERNELS_H

#include "core/context.h"

enum {
    ICAI_STRIP = 64,
    /* An odd number of strips, or the columns would compete for the same cache sets. */
    ICAI_TILE = 7 * ICAI_STRIP,
    /* The widest vector's doubles. */
    ICAI_MOST_LANES = 8
};

/* G, whose derivative g is the score. */
typedef enum icai_contrast_kind {
    ICAI_LOGCOSH,  /* log cosh y */
    ICAI_KURTOSIS, /* y^4 / 4 */
    ICAI_EXP,      /* 1 - exp(-y^2 / 2) */
    ICAI_SKEW,     /* y^3 / 3 */
    ICAI_VARIANCE  /* y^2 / 2, whose scores give covariances */
} icai_contrast_kind;

static inline double icai_derivative_at_zero(icai_contrast_kind contrast)
{
    return contrast == ICAI_KURTOSIS || contrast == ICAI_SKEW ? 0 : 1;
}

/* Weighted sums over one column, to each of which a row of zeros adds nothing. */
typedef struct icai_contrast_sums {
    double value;      /* G(y) */
    double derivative; /* g'(y) - g'(0) */
    double fourth;     /* y^4 */
} icai_contrast_sums;

/* Weighted sums over one column of r = (x - center) scale. */
typedef struct icai_power_sums {
    double first;
    double second;
    double third;     /* only with `tails` */
    double fourth;    /* only with `tails` */
    double magnitude; /* |r|; only with `tails` */
} icai_power_sums;

enum { ICAI_POWERS = sizeof(icai_power_sums) / sizeof(double) };

/* A source's density is a sum of terms exp(log_height - |a|^rho), with a = beta (y - mu) and rho
 * from 1 to 2. */
typedef struct icai_term {
    double log_height, mu, beta, rho;
} icai_term;

/* A term's share u of the density, and u times sign(a) |a|^(rho - 1), |a|^rho and |a|^rho log |a|.
 * Every derivative of the log density is linear in these. */
enum { ICAI_SHARE, ICAI_SLOPE, ICAI_POWER, ICAI_POWER_LOG, ICAI_FEATURES };

/* Three terms, as AMICA's authors have it. A source has as many parameters as features. */
enum { ICAI_TERMS = 3, ICAI_SHAPE = ICAI_TERMS * ICAI_FEATURES };

/* Columns of scratch that the kernels for densities need. */
enum { ICAI_DENSITY_SCRATCH = 2 * ICAI_SHAPE + 3 };

/* Weighted sums over one source. */
typedef struct icai_density_sums {
    double cost;   /* minus the log of the density */
    double first;  /* y */
    double second; /* y^2 */
    double features[ICAI_TERMS][ICAI_FEATURES];
} icai_density_sums;

/* Where each column is measured from, and the factor that brings it to a workable size.
 * NULL stands for zeros, and for ones. */
typedef struct icai_frame {
    const double *center;
    const double *scale;
} icai_frame;

/* out = matrix (in - center), laid out for single rows. */
typedef struct icai_row_map {
    const double *center;
    const double *transposed; /* inputs by outputs, each row padded to ICAI_MOST_LANES */
    int64_t inputs;
    int64_t outputs;
} icai_row_map;

/* Memory that the next tile will need. The long kernels fetch a line of it at each turn, so that it
 * arrives while they compute. */
typedef struct icai_lookahead {
    const char *next;
    const char *end;
} icai_lookahead;

/* Symmetric matrices, of which each entry of the lower triangle is a run of `depth` values, one
 * from each matrix. The depth is padded with zeros to a multiple of ICAI_MOST_LANES. */
typedef struct icai_stack {
    double *values;
    int64_t size;
    int64_t depth;
} icai_stack;

static inline double *icai_stack_entry(const icai_stack *stack, int64_t i, int64_t j)
{
    return stack->values + (i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i) * stack->depth;
}

/* Over a stack's matrices a, the sums of d^2, e^2 and d e, for d = a_pp - a_qq and e = 2 a_pq. */
typedef struct icai_plane_sums {
    double on, off, mixed;
} icai_plane_sums;

/* Untyped tiles and matrices hold the table's own precision. */
typedef struct icai_kernels {
    int64_t size; /* of one value */

    /* Column i of `out` = the sum over k of matrix[i][k] times column k of `in`. */
    void (*combine)(const void *matrix, int64_t outputs, int64_t inputs, const void *in,
                    int64_t rows, void *out, icai_lookahead *ahead);

    /* The same, added to `out`, for a matrix whose rows are `stride` apart. Taking the inputs a few
     * at a time gives the same bits as taking them all at once. */
    void (*combine_more)(const void *matrix, int64_t stride, int64_t outputs, int64_t inputs,
                         const void *in, int64_t rows, void *out, icai_lookahead *ahead);

    /* sums[i][j] += column i of `a` dot column j of `b`. */
    void (*cross)(const void *a, int64_t a_cols, const void *b, int64_t b_cols, int64_t rows,
                  double *sums, icai_lookahead *ahead);

    /* The same for b = a, but only the lower triangle is meaningful. */
    void (*gram)(const void *a, int64_t cols, int64_t rows, double *sums, icai_lookahead *ahead);

    /* out = (in - center) scale, times each row's factor unless they are NULL. */
    void (*center)(const double *in, int64_t cols, icai_frame frame, const double *row_factors,
                   int64_t rows, void *out);

    /* The same for a transposed table: the frame is a column of centres and one of scales. A column
     * whose factor is 0 becomes zeros, whatever it held. */
    void (*center_rows)(const double *in, int64_t cols, icai_frame frame,
                        const double *column_factors, int64_t rows, void *out);

    /* scores = weight g(y), which may overwrite y. If `derivatives` is not NULL, it gets weight
     * g'(y), and y becomes y^2. NULL weights are all 1. */
    void (*contrast)(icai_contrast_kind contrast, void *y, int64_t cols, const void *weights,
                     int64_t rows, void *scores, void *derivatives, icai_contrast_sums *sums,
                     icai_lookahead *ahead);

    /* cost -= the sum over the columns of their log densities. Each has ICAI_TERMS terms. */
    void (*density_costs)(const icai_term *terms, const void *y, int64_t cols, int64_t rows,
                          void *scratch, double *cost);

    /* Replaces y by weight times the derivative of its cost. Unless `products` is NULL, each column
     * adds its features' weighted products to the lower triangle of a square of side ICAI_SHAPE. */
    void (*density_scores)(const icai_term *terms, void *y, int64_t cols, const void *weights,
                           int64_t rows, void *scratch, icai_density_sums *sums, double *products,
                           icai_lookahead *ahead);

    /* The rest are only in the tables for double. */

    /* Copies `count` rows of a view from `first` on, or those that `picks` lists. Here and in the
     * next two, the result is whether every value written is finite. */
    bool (*load)(const ica_matrix *view, int64_t first, const int64_t *picks, int64_t count,
                 double *tile);
    bool (*store)(const double *tile, const ica_matrix *view, int64_t first, int64_t count);

    /* Maps each row of `in` without a tile, to the same bits as `center` and `combine`. */
    bool (*map_rows)(const icai_row_map *map, const ica_matrix *in, const ica_matrix *out);

    /* Overwrites each row of weight 0 with row `source`. */
    void (*patch)(double *tile, int64_t cols, const double *weights, int64_t source, int64_t rows);

    /* On one column. */
    void (*fill)(double value, int64_t rows, double *out);
    double (*total)(const double *column, int64_t rows);
    void (*roots)(const double *column, int64_t rows, double *out);

    void (*powers)(const double *in, int64_t cols, icai_frame frame, const double *weights,
                   int64_t rows, bool tails, icai_power_sums *sums);

    /* cost += the sum over the columns of factor r^2, where NULL factors are 1. Unless `r` is NULL,
     * it is stored too. */
    void (*squares)(const double *in, int64_t cols, icai_frame frame, const double *factors,
                    int64_t rows, double *r, double *cost, icai_lookahead *ahead);

    /* The second takes each matrix a to G a G', where G has (c s; -s c) in rows p and q. */
    icai_plane_sums (*plane_sums)(const icai_stack *stack, int64_t p, int64_t q);
    void (*turn_plane)(const icai_stack *stack, int64_t p, int64_t q, double c, double s);

    /* Turns a column of costs for each cluster into memberships, in place. With a fuzzifier m above
     * 1 they go as cost^(-1/(m-1)), and `fit` gets weight u^m; otherwise they go as exp(-cost), and
     * `fit` gets weight u. Returns the weighted sum of u log u, or 0 with a fuzzifier. */
    double (*memberships)(double *costs, int64_t clusters, double fuzzifier, const double *weights,
                          int64_t rows, double *fit);

    /* out = log of the sum over the clusters of exp(-cost). */
    void (*log_mixture)(const double *costs, int64_t clusters, int64_t rows, double *out);

    /* The result of `memberships`, and its `fit`, for memberships that are given. */
    double (*weigh)(const double *memberships, int64_t clusters, double fuzzifier,
                    const double *weights, int64_t rows, double *fit);
} icai_kernels;

/* By instruction set, then float32 and float64. */
extern const icai_kernels *const icai_kernel_tables[][2];

static inline const icai_kernels *icai_kernels_for(const ica_ctx *ctx, ica_type precision)
{
    return icai_kernel_tables[icai_int_or(&ctx->options.instruction_set, ctx->widest)]
                             [precision == ICA_FLOAT64];
}

#endif
