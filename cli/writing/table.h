/* Writes results as a table. */
#ifndef CLI_WRITING_TABLE_H
#define CLI_WRITING_TABLE_H

#include "writing/output.h"
#include "writing/results.h"

[[nodiscard]] bool write_table(const cli_results *results, char separator, bool compressed,
                               cli_output *output, GError **error);

#endif
