/* What one cell of a table holds. */
#ifndef CLI_READING_CELL_H
#define CLI_READING_CELL_H

#include "base/common.h"

/* While the mark is unknown, only a number that can mean one thing is read. */
typedef enum decimal_mark { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA } decimal_mark;

typedef enum cell_kind {
    CELL_MISSING, /* empty, a marker such as NA, or not finite */
    CELL_NUMBER,
    CELL_AMBIGUOUS, /* 1.234 or 1,234 under DECIMAL_UNKNOWN */
    CELL_TEXT
} cell_kind;

/* Reads a trimmed cell that is ended by a zero. `*value` is NaN if the cell is missing. */
cell_kind cell_read(const char *text, size_t length, decimal_mark mark, double *value);

/* As cell_read(), for a caller that wants to know only whether some mark makes it a number. */
cell_kind cell_kind_of(const char *text);

#endif
