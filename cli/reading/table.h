/* Reads the body of a table into numbers. */
#ifndef CLI_READING_TABLE_H
#define CLI_READING_TABLE_H

#include "data/dataset.h"
#include "reading/layout.h"

/* Fills `data`, and each column's categories and count of missing cells. Neither the result nor an
 * error depends on `threads`. */
[[nodiscard]] bool table_read(const cli_layout *layout, const GArray *headings, GPtrArray *columns,
                              int threads, cli_dataset *data, GError **error);

#endif
