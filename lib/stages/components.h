/* What every stage does last: it turns a cluster's components into a model's arrays. */
#ifndef ICAI_COMPONENTS_H
#define ICAI_COMPONENTS_H

#include "model/flags.h"
#include "pass/screening.h"
#include "stages/stage.h"

/* One cluster's rows, and their moments for r = (row - mean) scale. A map takes r, or its part that
 * is x, to components. */
typedef struct icai_local {
    icai_part part;
    const icai_moments *moments;
    icai_mat scale;
} icai_local;

static inline icai_local icai_all_rows(icai_column_stats *stats)
{
    return (icai_local){{&stats->rows, nullptr, 0}, &stats->standardized, stats->scale};
}

/* White noise has sample variances from (1 - r)^2 to (1 + r)^2, for r^2 = columns / rows
 * (Marchenko and Pastur). At two rows a column they already span 0.09 to 2.9. */
constexpr int64_t ICAI_LEAST_ROWS_PER_COLUMN = 2;

/* What a projection divides each column by. */
icai_mat icai_units(icai_call *call, const icai_column_stats *stats, bool standardize_by_default);

/* A draft with empty clusters. */
ica_model *icai_new_draft(icai_call *call, const icai_column_stats *stats, const char *projection,
                          int64_t clusters, icai_mat units);

/* Records how many rows were used, and names and flags any suspects, in place of earlier ones. */
void icai_store_row_counts(icai_call *call, ica_model *draft, const icai_column_stats *stats);

/* The context's own copy of a matrix option, which must have this shape. */
icai_mat icai_given(icai_call *call, const char *key, const icai_setting *setting, int64_t rows,
                    int64_t cols);

/* The number of components that the option asks for, within what is `available`. */
int64_t icai_components_within(const icai_call *call, int64_t automatic, int64_t available);

/* Flags a cluster that has fewer than the option asked for. */
void icai_flag_shortfall(icai_call *call, icai_cluster *cluster);

/* Slopes for inputs that are divided by `units`, as slopes for the inputs themselves; absent if one
 * would overflow or lose its digits. */
icai_mat icai_in_own_units(icai_call *call, icai_mat slopes, icai_mat units);

typedef enum icai_sources {
    ICAI_WHITE,
    ICAI_WHITE_IN_ORDER, /* and not to be sorted or flipped */
    ICAI_CORRELATED
} icai_sources;

/* Stored component i is signs[i] times component order[i] of the map. */
typedef struct icai_arrangement {
    const int64_t *order;
    icai_mat signs;
} icai_arrangement;

/* Sorts and signs the unit-variance components of `map`, and stores them in the caller's units.
 * The cluster's slopes between x and y must be there already, if it has them. */
icai_arrangement icai_store_components(icai_call *call, const ica_model *draft,
                                       icai_cluster *cluster, const icai_local *local, icai_mat map,
                                       icai_sources sources);

#endif
