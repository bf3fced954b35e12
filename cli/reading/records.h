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

typedef struct record_reader record_reader;

/* The callbacks end the reading by setting `stop` or `error`. */
struct record_reader {
    char separator; /* a space stands for any run of spaces */
    void (*on_cell)(record_reader *reader, const char *text, size_t length); /* trimmed */
    void (*on_row)(record_reader *reader); /* not for a row whose cells are all empty */
    void *user;

    cli_lines row; /* the text from the start of the current row */
    int cell;      /* cells before the current one; in on_row, all of the row's */
    bool filled;
    bool stop;
    GError *error;
};

[[nodiscard]] bool records_read(record_reader *reader, cli_lines text, GError **error);

#endif
