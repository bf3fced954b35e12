/* The table of a model's named arrays. */
#ifndef ICAI_NAMED_ARRAYS_H
#define ICAI_NAMED_ARRAYS_H

#include "model/model.h"

typedef enum icai_extent {
    ICAI_EXTENT_one,
    ICAI_EXTENT_two,
    ICAI_EXTENT_variables,
    ICAI_EXTENT_criteria,
    ICAI_EXTENT_columns,
    ICAI_EXTENT_components,
    ICAI_EXTENT_any
} icai_extent;

typedef struct icai_array {
    ica_array about;
    size_t offset;
    icai_extent rows;
    icai_extent cols;
} icai_array;

extern const icai_array icai_arrays[];
extern const int64_t icai_array_count;

/* NULL if there is none of that name. */
const icai_array *icai_array_named(const char *name);

/* Where a model keeps an array. `cluster` matters only if each has its own. */
icai_mat *icai_array_in(const ica_model *model, int64_t cluster, const icai_array *array);

/* Those of a cluster, or with -1 those of the whole model. */
icai_unknown_arrays *icai_unknown_in(const ica_model *model, int64_t cluster);

/* Absent if there is none of that name. */
icai_mat icai_unknown_named(const icai_unknown_arrays *arrays, const char *name);

/* How many of an array a model has. */
static inline int64_t icai_copies(const ica_model *model, const icai_array *array)
{
    return array->about.per_cluster ? model->cluster_count : 1;
}

#endif
