/* Finds a table in a text: its titles, its header and what each column seems to hold. */
#ifndef CLI_READING_LAYOUT_H
#define CLI_READING_LAYOUT_H

#include "reading/cell.h"
#include "reading/records.h"

enum { HEADER_NONE = 0, HEADER_UNKNOWN = -1 };

/* How a table is written. What the user leaves unknown is found from its first rows. */
typedef struct cli_dialect {
    char separator; /* 0 if unknown */
    decimal_mark mark;
    int64_t header_line;
} cli_dialect;

typedef enum cli_content {
    CONTENT_NOTHING, /* no name and no value, as after a separator at the end of each line */
    CONTENT_NUMBERS,
    CONTENT_WORDS,
    CONTENT_DATES,
    CONTENT_AMOUNTS, /* numbers with a unit */
    CONTENT_LABELS   /* text that seldom repeats */
} cli_content;

/* A column as the file has it. */
typedef struct cli_heading {
    char *name;
    cli_content content;
} cli_heading;

/* An empty array of headings that owns their names. */
GArray *headings_new(void);

typedef struct cli_layout {
    cli_dialect dialect;
    cli_lines body;
    guint skipped_rows; /* above the body, the header aside */
} cli_layout;

/* Completes `layout->dialect`, fills in the rest, and appends a heading for each column. */
[[nodiscard]] bool layout_find(cli_layout *layout, cli_lines text, GArray *headings,
                               GError **error);

#endif
