/* Reads the body of a table into numbers. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "dataset.h"
#include "layout.h"

/* Fills `data`, and each column's categories and count of missing cells. Neither the result nor an
 * error depends on `threads`. */
bool table_read(const cli_layout *layout, const GArray *headings, GPtrArray *columns, int threads,
                cli_dataset *data, GError **error);

#endif
