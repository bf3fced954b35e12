/* The white signal z that a rotation works on, and passes over it. */
#ifndef ICAI_SIGNAL_H
#define ICAI_SIGNAL_H

#include "pass/rule.h"

/* z = whitener r, with r = (row - center) scale, under one cluster's weights.
 *
 * Passes in float32 read tiles that hold z, or r itself where that is accurate enough, which saves
 * projecting in double. One pass keeps its tiles for the rest, if memory allows. */
typedef struct icai_signal {
    icai_part part;
    icai_mat center;
    icai_mat scale;
    icai_mat whitener;
    double effective; /* rows */
    ica_type precision;

    icai_mat to_tile;   /* from r; absent if the tile holds r */
    icai_mat from_tile; /* to z; absent if the tile holds z */
    double weight;      /* of all the rows; 0 until the first pass */
    bool weighted;      /* the tiles have a column of weights */
    bool masked;        /* they need one even if only to mark the rows that do not count */
    float *cache;
    int64_t passes_before_cache;
    bool cached;
} icai_signal;

/* A signal whose passes are in double, and keep nothing. */
icai_signal icai_signal_of(icai_part part, icai_mat center, icai_mat scale, icai_mat whitener,
                           double effective);

/* Readies it for many passes, in the precision that the options ask for. */
void icai_prepare_signal(icai_call *call, icai_signal *signal, bool nearly_solved);

/* Replaces z by map z. */
void icai_remap_signal(icai_call *call, icai_signal *signal, icai_mat map);

/* A tile of a signal, in the precision of its passes. Rows that do not count hold zeros. */
typedef struct icai_signal_tile {
    const icai_tile *tile;       /* for its rows, its kernels for double and its lookahead */
    const icai_kernels *kernels; /* for the next two */
    const void *values;          /* what icai_from_tile() maps */
    const void *weights;         /* NULL if the signal is not weighted */
    double *scratch;
    double *sums;
} icai_signal_tile;

/* Writes each row's weight as a double. Unless the signal is weighted, it takes every row to count.
 */
void icai_widen_weights(const icai_signal_tile *in, double *out);

/* As icai_pass. */
typedef struct icai_signal_pass {
    void (*visit)(const void *job, const icai_signal_tile *in);
    const void *job;
    int64_t sums;
    int64_t scratch;
    int64_t work;
    int64_t tile_step; /* if above 1, it visits only the middle tile of each so many */
    int64_t batch, batches;
} icai_signal_pass;

/* Returns the sums, over the signal's whole weight or a batch's even share of it. A batch may only
 * follow a pass over them all. */
double *icai_run_signal_pass(icai_call *call, icai_signal *signal, const icai_signal_pass *pass);

/* From a tile's values to z; absent if they are z. */
icai_mat icai_tile_to_signal(const icai_signal *signal);

/* Rounding this matrix to float32 moves each entry of its outputs' covariance by about so many
 * roundings. */
double icai_magnification(icai_mat a);

/* The map from a tile's values to w z, and a matrix without gaps as a tile's kernels take it. */
icai_mat icai_from_tile(icai_call *call, const icai_signal *signal, icai_mat w);
const void *icai_in_precision(icai_call *call, const icai_signal *signal, icai_mat dense);

static inline void *icai_column_in(const icai_kernels *kernels, void *tile, int64_t col)
{
    return (char *)tile + col * ICAI_TILE * kernels->size;
}

#endif
