/* Cuts text into rows and cells with libcsv, knowing the line that each comes from. */
#ifndef CLI_READING_RECORDS_H
#define CLI_READING_RECORDS_H

#include "base/common.h"

/* Whole lines of a file. */
typedef struct cli_lines {
    const char *begin, *end;
    int64_t line; /* the number of the first, from 1 */
} cli_lines;

/* Moves past one line, whichever of LF, CR LF and CR ends it. */
void lines_skip(cli_lines *text);

/* Whether a line has nothing but spaces, quotes and one other character. */
bool line_is_blank(cli_lines line, char filler);

/* Which lines are comments. Each rule takes in those before it. */
typedef enum comment_rule {
    COMMENTS_NONE,
    COMMENTS_CLEAR, /* "# text", and # on a line with no separator: "#1" may be a label */
    COMMENTS_HASH,  /* any that begins with #, unless with a mark such as #N/A */
    COMMENTS_ANY    /* those that begin with % or // too */
} comment_rule;

/* Judges the first line of a text that is not empty. */
bool line_is_comment(cli_lines text, char separator, comment_rule rule);

typedef struct record_reader record_reader;

/* The callbacks end the reading by setting `stop` or `error`. */
struct record_reader {
    char separator; /* a space stands for any run of spaces */
    comment_rule comments;
    void (*on_cell)(record_reader *reader, const char *text, size_t length); /* trimmed */
    void (*on_row)(record_reader *reader); /* not for a row whose cells are all empty */
    void *user;

    cli_lines row; /* the text from the start of the current row */
    int cell;      /* cells before the current one; in on_row, all of the row's */
    int64_t comment_lines;
    bool filled;
    bool stop;
    GError *error;
};

[[nodiscard]] bool records_read(record_reader *reader, cli_lines text, GError **error);

#endif
