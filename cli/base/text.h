/* Comparing names, and showing text on a terminal. Returned strings are the caller's. */
#ifndef CLI_BASE_TEXT_H
#define CLI_BASE_TEXT_H

#include "base/common.h"

/* A terminal's default. */
constexpr int PAGE_WIDTH = 80;

/* A UTF-8 name without its letter case, spare spaces, full stop or spreadsheet's apostrophe. */
char *text_fold(const char *name);

/* Valid UTF-8 without control characters: files can hold escapes that a terminal would obey. */
char *text_printable(const char *text);

/* The cells of a terminal that text takes, once it is made printable. */
int text_width(const char *text);

/* Prints text in exactly `width` cells of the terminal, padded or cut short. */
void text_print_padded(const char *text, int width);

/* Prints a paragraph that starts `indent` cells into a line, and keeps that margin. */
void text_print_wrapped(const char *text, int indent);

/* Writes one line to standard error. */
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
