/* Finds the line that names the columns. */
#ifndef CLI_READING_HEADER_H
#define CLI_READING_HEADER_H

#include "reading/dialect.h"
#include "reading/profile.h"

typedef struct cli_header {
    int row;         /* of the sample; -1 if there is no header */
    guint first_row; /* of the values */
} cli_header;

/* `text` is what the sample was taken from. A header that is a comment joins the sample, and one
 * that lacks a cell above the row names is given one. */
[[nodiscard]] bool header_find(cli_sample *sample, const cli_profile *profile, cli_lines text,
                               const cli_dialect *dialect, cli_header *found, GError **error);

#endif
