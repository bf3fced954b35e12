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
    CELL_TEXT,

    /* cell_kind_of() tells these from other text: */
    CELL_AMOUNT, /* a number with a unit or in brackets: 12%, $5, 1.5 kg, (3) */
    CELL_NONE,   /* such as - or none: missing among numbers, but a category among words */
    CELL_KINDS
} cell_kind;

/* Reads a trimmed cell that is ended by a zero. `*value` is NaN if the cell is missing. */
cell_kind cell_read(const char *text, size_t length, decimal_mark mark, double *value);

/* Reads the number in a cell of text, and what stands beside it. Brackets make it negative. Gives
 * CELL_TEXT if it has no such form. */
cell_kind cell_read_amount(const char *text, decimal_mark mark, double *value,
                           char unit[UNIT_BYTES]);

/* What a cell is under whichever decimal mark suits it; never CELL_AMBIGUOUS. */
cell_kind cell_kind_of(const char *text);

/* Whether text has a currency's sign or code. */
bool cell_is_money(const char *text);

/* Whether a cell is one of `marks`, which end in nullptr: as text in any letter case, or as a
 * number. */
bool cell_is_marked(const char *text, decimal_mark mark, const char *const *marks);

#endif
