/* A first idea of a table's columns, from the later rows of its sample, to compare lines with. */
#ifndef CLI_READING_PROFILE_H
#define CLI_READING_PROFILE_H

#include "reading/sample.h"

typedef struct cli_profile {
    const cli_sample *sample;
    GArray *kinds; /* the usual_kind() of each column */
    guint cells;   /* in most rows */
    guint width;   /* up to the last column that holds anything */
    guint used_columns, numeric_columns;
} cli_profile;

/* Replaces a profile, which starts as all zeros. */
void profile_take(cli_profile *profile, const cli_sample *sample);
void profile_clear(cli_profile *profile);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_profile, profile_clear)

bool profile_is_numeric(const cli_profile *profile, guint column);

/* What most of a column's cells are; CELL_MISSING if all are empty. Numbers win a tie, since a typo
 * must not turn them into categories. */
cell_kind usual_kind(const cli_sample *sample, guint first_row, guint column);

/* How one line compares with the profile. */
typedef struct row_match {
    guint filled;  /* cells that are not empty */
    guint fits;    /* numbers among numbers */
    guint misfits; /* words among numbers */
    guint dashes;  /* cells such as "-" among numbers, as in a line of units */
    bool spans;    /* it is as wide as the table, and mostly filled */
} row_match;

row_match profile_match_cells(const cli_profile *profile, const GPtrArray *cells);

/* For a row of the sample. In a table without numbers, the words that recur below it fit. */
row_match profile_match_row(const cli_profile *profile, guint row);

#endif
