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

/* Whether a column, before expansion, rises in equal steps as row numbers and times do. */
bool dataset_column_counts(const cli_dataset *data, guint column);

/* A category that only one row has, where the others are common enough for that to stand out; or
 * nullptr. Before expansion. */
const char *dataset_lone_category(const cli_dataset *data, const GPtrArray *columns, guint index);

/* Whether the last row, before expansion, holds the sum of the others in every numeric column. */
bool dataset_ends_in_totals(const cli_dataset *data, const GPtrArray *columns);

#endif
