/* A model's affine maps, applied to tiles. */
#ifndef ICAI_AFFINE_H
#define ICAI_AFFINE_H

#include "model/model.h"

/* out = matrix ((in - center) scale) + offset. Any vector may be absent, and none has gaps. */
typedef struct icai_affine {
    icai_mat matrix;
    icai_mat center;
    icai_mat scale;
    icai_mat offset;
} icai_affine;

/* On a tile's leading columns, with icai_projection_scratch() columns of scratch. */
void icai_apply_affine(const icai_affine *map, const icai_tile *tile, double *scratch, double *out);

/* Adds each of a vector's values to its own column. */
void icai_add_offsets(icai_mat offsets, int64_t rows, double *columns);

/* From x, followed by y if the cluster needs it, to its sources. */
icai_affine icai_source_map(icai_call *call, const ica_model *model, const icai_cluster *cluster);

/* The reciprocals of the model's scale, for some of its columns. */
icai_mat icai_model_scale(icai_call *call, const ica_model *model, int64_t first, int64_t count);

/* The rows that an apply function was given, with y only if it is `needed`. */
icai_rows icai_rows_to_apply(icai_call *call, const ica_model *model, const char *name,
                             const ica_matrix *x, int64_t cols, const ica_matrix *y, bool needed);

/* Fails unless the data has the model's variables, and its criteria if they are `needed`. */
void icai_require_columns(icai_call *call, const ica_model *model, const ica_data *data,
                          bool needed);

#endif
