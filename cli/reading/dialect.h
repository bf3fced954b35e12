/* How a table is written. What the user leaves unknown is found from its first and last rows. */
#ifndef CLI_READING_DIALECT_H
#define CLI_READING_DIALECT_H

#include "reading/cell.h"

enum { HEADER_NONE = 0, HEADER_UNKNOWN = -1, FOOTER_UNKNOWN = -1 };

typedef struct cli_dialect {
    char separator; /* 0 if unknown */
    decimal_mark mark;
    int64_t header_line;
    int64_t footer_lines;  /* blank ones aside */
    const char *const *na; /* the user's marks for a missing value, ended by nullptr; or nullptr */
    bool as_is;            /* what is only doubtful is taken as data */
} cli_dialect;

constexpr cli_dialect UNKNOWN_DIALECT = {.header_line = HEADER_UNKNOWN,
                                         .footer_lines = FOOTER_UNKNOWN};

#endif
