/* The columns that a model uses. A list of them has the variables, then criteria, then weights. */
#ifndef CLI_DATA_COLUMN_H
#define CLI_DATA_COLUMN_H

#include "data/categories.h"

typedef enum cli_role { ROLE_VARIABLE, ROLE_CRITERION, ROLE_WEIGHT, ROLES } cli_role;

typedef enum cli_reading {
    READ_NUMBERS,
    READ_WORDS,      /* categories by our guess, so a number among them is an error */
    READ_CATEGORIES, /* categories by the user's word */
    READ_KNOWN       /* the categories of a fitted model, and no others */
} cli_reading;

typedef struct cli_column {
    char *name;
    cli_role role;
    cli_reading reading;
    guint position;             /* in the file, from 0 */
    cli_categories *categories; /* nullptr for numbers */

    char unit[UNIT_BYTES]; /* may be empty */
    bool listed;           /* --columns names it */

    /* Found by reading it: */
    double low, high;      /* the extremes, in a table */
    int64_t missing;       /* cells without a value */
    int64_t first_missing; /* the line, or audio frame, of the first */
} cli_column;

/* An empty list that owns its columns. */
GPtrArray *columns_new(void);
cli_column *columns_add(GPtrArray *columns, const char *name, cli_role role, cli_reading reading,
                        letter_case rule);

/* A column of numbers is one variable. Categories have a dummy each, except the first of a pair. */
guint column_width(const cli_column *column);
guint column_first_dummy(const cli_column *column);

void columns_drop_criteria(GPtrArray *columns);

int64_t columns_width(const GPtrArray *columns, cli_role role);

/* A name for each variable and then each criterion, such as "weekday=Monday". */
GPtrArray *columns_expanded_names(const GPtrArray *columns);

/* Adds the column to a list for a flag: by its name, or its number if the name would need quotes.
 */
void column_append_argument(GString *list, const cli_column *column);

#endif
