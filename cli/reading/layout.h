/* Finds a table in a text: its titles, header and footer, and what each column seems to hold. */
#ifndef CLI_READING_LAYOUT_H
#define CLI_READING_LAYOUT_H

#include "reading/dialect.h"
#include "reading/heading.h"
#include "reading/records.h"

typedef struct cli_layout {
    cli_dialect dialect;
    cli_lines body;
    comment_rule comments; /* in the body */
} cli_layout;

/* Completes `layout->dialect`, fills in the rest, and appends a heading for each column. */
[[nodiscard]] bool layout_find(cli_layout *layout, cli_lines text, GArray *headings,
                               GError **error);

#endif
