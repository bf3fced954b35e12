/* Reads a table from memory, as `ica fit` would from a file. */
#ifndef READING_H
#define READING_H

#include "reading/selection.h"

/* What the flags would say. All zero is no flags. */
typedef struct read_flags {
    const char *ignore, *categorical, *weights;
    int64_t header_line; /* 0 to find it, and -1 for none */
    char separator;
    decimal_mark mark;
    const char *encoding, *na;
    int64_t footer_lines; /* 0 to find them, and -1 for none */
    letter_case rule;
    bool as_is;
    bool drop;
    int threads;
} read_flags;

/* The names and the rows, as in "a b | 1 2 | 3 4", or "error: " and the message. */
char *read_as_text(const char *table, size_t size, read_flags flags);

#endif
