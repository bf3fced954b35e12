/** The version, the statuses, the handles and the matrix view. Include <ica/ica.h>. */
#ifndef ICA_BASE_H
#define ICA_BASE_H

#include <stddef.h>
#include <stdint.h>

#define ICA_VERSION_MAJOR 1
#define ICA_VERSION_MINOR 1
#define ICA_VERSION_PATCH 0

#ifdef __GNUC__
#define ICA_API __attribute__((visibility("default")))
#else
#define ICA_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Options, hooks, scratch memory and the last message. One caller at a time. */
typedef struct ica_ctx ica_ctx;

/** Rows to fit: predictors, and optionally criteria and weights. Immutable. */
typedef struct ica_data ica_data;

/** A fitted model. Immutable: it outlives its context, and threads may share it. */
typedef struct ica_model ica_model;

/** How a call ended. Later versions may add failures. */
typedef enum ica_status {
    ICA_OK = 0,
    ICA_ERR_ARGUMENT = 1, /**< A NULL, a wrong shape or an index out of range. */
    ICA_ERR_OPTION = 2,   /**< An unknown key, a bad value, or a value that the stage cannot use. */
    ICA_ERR_DATA = 3,     /**< NaN, infinity, a negative weight, too few rows or no variance. */
    ICA_ERR_MEMORY = 4,   /**< An allocation failed, or `memory_limit` forbids a needed one. */
    ICA_ERR_NUMERIC = 5,  /**< The computation diverged or overflowed. */
    ICA_ERR_CANCELLED = 6, /**< By ica_ctx_cancel() or the progress callback. */
    ICA_ERR_CALLBACK = 7,  /**< The reader or the sum across processes failed. */
    ICA_ERR_IO = 8,        /**< A file could not be read or written. */
    ICA_ERR_FORMAT = 9,    /**< Not a model file, or a damaged one. */
    ICA_ERR_VERSION = 10   /**< A model file from a newer release. */
} ica_status;

/** The type of a matrix's elements. */
typedef enum ica_type { ICA_FLOAT32 = 1, ICA_FLOAT64 = 2 } ica_type;

/**
 * A borrowed view of the caller's memory: element (i, j) is data[i * row_stride + j * col_stride].
 *
 * Strides count elements and may be negative, or zero in an input. `data` is aligned for its type.
 * The library writes only through a view that a function names as its result; that one must be
 * writable, and no two of its elements may share an address.
 */
typedef struct ica_matrix {
    const void *data;
    int64_t rows;
    int64_t cols;
    int64_t row_stride;
    int64_t col_stride;
    ica_type type;
} ica_matrix;

/** Views doubles stored row after row, as C and NumPy do. */
static inline ica_matrix ica_rows_f64(const double *data, int64_t rows, int64_t cols)
{
    ica_matrix view = {data, rows, cols, cols, 1, ICA_FLOAT64};
    return view;
}

/** Views floats stored row after row. */
static inline ica_matrix ica_rows_f32(const float *data, int64_t rows, int64_t cols)
{
    ica_matrix view = {data, rows, cols, cols, 1, ICA_FLOAT32};
    return view;
}

/** Views doubles stored column after column, as Fortran, R and Julia do. */
static inline ica_matrix ica_cols_f64(const double *data, int64_t rows, int64_t cols)
{
    ica_matrix view = {data, rows, cols, 1, rows, ICA_FLOAT64};
    return view;
}

/** Views floats stored column after column. */
static inline ica_matrix ica_cols_f32(const float *data, int64_t rows, int64_t cols)
{
    ica_matrix view = {data, rows, cols, 1, rows, ICA_FLOAT32};
    return view;
}

/** The version of the library that is running, such as "1.1.0". @since 1.0 */
ICA_API const char *ica_version(void);

/** A status's name, such as "ICA_ERR_DATA"; "unknown" for any other number. @since 1.0 */
ICA_API const char *ica_status_name(ica_status status);

#ifdef __cplusplus
}
#endif

#endif
