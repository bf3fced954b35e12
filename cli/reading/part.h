/* Reads one part of a table's body, a run of whole lines, into rows of numbers. */
#ifndef CLI_READING_PART_H
#define CLI_READING_PART_H

#include "data/column.h"
#include "reading/layout.h"

#include <stdatomic.h>

/* Where a cell goes, if not to one of the columns. */
enum { SKIPPED = -1, MUST_BE_EMPTY = -2 };

typedef struct cli_plan {
    cli_dialect dialect;
    comment_rule comments;
    const GArray *headings;
    GPtrArray *columns;
    int *destinations; /* by position in the file; one past the headings stands for the rest */
    bool *plain;       /* for all MAX_COLUMNS: a finite number needs no further look */
    int least_cells;
    atomic_bool failed;
} cli_plan;

/* What one part has found in one column. */
typedef struct column_tally {
    cli_categories *categories;
    int64_t missing, first_missing;
} column_tally;

/* Aligned so that two threads never write to one cache line. */
typedef struct cli_part {
    alignas(128) cli_plan *plan;
    cli_lines text;
    int64_t lines, capacity, rows, comment_lines;
    double *values, *row;
    double *extremes; /* each column's lowest value, then each one's highest */
    GArray *tallies;
    bool row_has_gap;
    GError *error;
} cli_part;

/* Reads `part->text` into `part->values`. A failure sets its error, and `failed` in the plan. */
void part_read(cli_part *part);

#endif
