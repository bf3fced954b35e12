/* The first rows of a table, and what they reveal about its separator and decimal mark. */
#ifndef CLI_READING_SAMPLE_H
#define CLI_READING_SAMPLE_H

#include "reading/cell.h"
#include "reading/records.h"

typedef struct sample_row {
    GPtrArray *cells;
    cli_lines from; /* the text from this row on */
} sample_row;

typedef struct cli_sample {
    char separator;
    comment_rule comments;
    GArray *rows;
    GError *error; /* what cut the sample short, if anything did */
} cli_sample;

/* With a separator of 0, finds the one that suits the text. A cell that is among `na`, which may be
 * nullptr, is kept as "NA". */
cli_sample sample_take(cli_lines text, char separator, comment_rule comments,
                       const char *const *na);
void sample_clear(cli_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_sample, sample_clear)

/* DECIMAL_UNKNOWN if 1.234 could mean either. With `as_is`, only commas and semicolons raise that
 * doubt. */
decimal_mark sample_decimal_mark(const cli_sample *sample, bool as_is);

/* The cells of one line; none if it is blank or cannot be cut. */
GPtrArray *line_cells(cli_lines line, char separator);

static inline const sample_row *sample_row_at(const cli_sample *sample, guint row)
{
    return &g_array_index(sample->rows, sample_row, row);
}

/* Empty past the end of the row. */
static inline const char *sample_cell(const cli_sample *sample, guint row, guint column)
{
    const GPtrArray *cells = sample_row_at(sample, row)->cells;
    return column < cells->len ? cells->pdata[column] : "";
}

#endif
