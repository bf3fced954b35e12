/* Looks over a table that has been read, before its categories become dummies, for what is seldom
 * meant as data. */
#ifndef CLI_READING_REVIEW_H
#define CLI_READING_REVIEW_H

#include "data/dataset.h"
#include "reading/dialect.h"
#include "reading/patterns.h"

/* For a fit. It takes counters off the list and out of the rows. */
[[nodiscard]] bool review_columns(GPtrArray *columns, cli_dataset *data, bool as_is,
                                  GError **error);

[[nodiscard]] bool review_values(const GPtrArray *columns, const cli_dataset *data,
                                 const cli_dialect *dialect, GError **error);

#endif
