/* Rows of numbers in memory, on their way from a file to the library. */
#ifndef CLI_DATA_DATASET_H
#define CLI_DATA_DATASET_H

#include "data/column.h"

/* As read, it has one value for each of a list of columns: a number, a category's number or NaN. */
typedef struct cli_dataset {
    double *values;
    int64_t rows, width;
} cli_dataset;

/* Makes room for `capacity` rows, keeping those that are there. */
[[nodiscard]] bool dataset_reserve(cli_dataset *data, int64_t capacity, GError **error);
void dataset_clear(cli_dataset *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_dataset, dataset_clear)

/* Replaces the categories' numbers by dummies. */
[[nodiscard]] bool dataset_expand(cli_dataset *data, const GPtrArray *columns, GError **error);

/* The part of an expanded dataset that has one role; it may have no columns. */
ica_matrix dataset_view(const cli_dataset *data, const GPtrArray *columns, cli_role role);

/* Takes the columns that are marked out of the rows and off the list, before expansion. */
void dataset_remove_columns(cli_dataset *data, GPtrArray *columns, const bool *marked);

#endif
