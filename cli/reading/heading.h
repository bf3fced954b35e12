/* A column as its file has it, before any flag has given it a role. */
#ifndef CLI_READING_HEADING_H
#define CLI_READING_HEADING_H

#include "base/common.h"

typedef enum cli_content {
    CONTENT_NOTHING, /* no name and no value, as after a separator at the end of each line */
    CONTENT_NUMBERS,
    CONTENT_WORDS,
    CONTENT_DATES,
    CONTENT_LABELS /* text that seldom repeats */
} cli_content;

typedef struct cli_heading {
    char *name;
    cli_content content;
    char unit[UNIT_BYTES]; /* of its numbers; may be empty */
    const char *not_data;  /* what it holds, if it is to be left out unless a flag names it */
} cli_heading;

/* An empty array of headings that owns their names. */
GArray *headings_new(void);

/* An empty name gives way to the noun and the position, as in "column 3". */
cli_heading *headings_add(GArray *headings, const char *name, const char *noun,
                          cli_content content);

#endif
