/** The rows to fit, in memory or from a reader. Include <ica/ica.h>. */
#ifndef ICA_DATA_H
#define ICA_DATA_H

#include "ica/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Describes rows in memory. The views are copied; the memory behind them is borrowed, and must not
 * change, until ica_data_free(). No value is read yet: the stages report bad ones.
 *
 * @param x        rows by variables. With the criteria, at most 1,000,000 columns.
 * @param y        rows by criteria, or NULL.
 * @param weights  rows by 1, or NULL. A weight of k counts as k copies of its row, and a weight of
 *                 0 masks the row, whatever it holds.
 * @since 1.0
 */
ICA_API ica_status ica_data_new(ica_ctx *ctx, const ica_matrix *x, const ica_matrix *y,
                                const ica_matrix *weights, ica_data **out);

/** The library's room for some rows. Later versions may append fields. */
typedef struct ica_block {
    int64_t first_row; /**< 0 to begin again; otherwise where the previous block ended. */
    int64_t capacity;  /**< The most rows that fit; at least 1. */
    void *x;           /**< capacity by variables, row after row, in the data's element type. */
    void *y;           /**< capacity by criteria; NULL if the data has none. */
    void *weights;     /**< capacity values; NULL if the data has none. */
} ica_block;

/**
 * Fills a block with any number of rows up to its capacity, and sets `*rows` to that number: 0 only
 * at the end of the data. Returns 0 on success; anything else ends the call with ICA_ERR_CALLBACK.
 */
typedef int (*ica_read_fn)(void *user, const ica_block *block, int64_t *rows);

/**
 * Describes rows that a callback delivers, so that they need never be in memory together.
 *
 * The reader runs on the calling thread. It may be asked to begin again at any time, and must give
 * the same rows each time. How it cuts them into blocks does not change the result.
 *
 * @param criteria  the number of columns of y; may be 0.
 * @param weighted  non-zero if the reader delivers weights.
 * @since 1.0
 */
ICA_API ica_status ica_data_from_reader(ica_ctx *ctx, ica_read_fn read, void *user, ica_type type,
                                        int64_t variables, int64_t criteria, int weighted,
                                        ica_data **out);

/** Accepts NULL. @since 1.0 */
ICA_API void ica_data_free(ica_data *data);

#ifdef __cplusplus
}
#endif

#endif
