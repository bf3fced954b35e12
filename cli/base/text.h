/* Comparing names, and showing text on a terminal. Returned strings are the caller's. */
#ifndef CLI_BASE_TEXT_H
#define CLI_BASE_TEXT_H

#include "base/common.h"

/* A terminal's default. */
constexpr int PAGE_WIDTH = 80;

/* A UTF-8 name without its spare spaces, full stop or spreadsheet's apostrophe. */
char *text_normalize(const char *name);

/* The same, and without its letter case. */
char *text_fold(const char *name);

/* Whether a regular expression matches, in any case of ASCII letters. The text may be any bytes.
 * The pattern must be a constant, and the caller the main thread. */
bool text_matches(const char *pattern, const char *text);

/* Valid UTF-8 without control characters: files can hold escapes that a terminal would obey. */
char *text_printable(const char *text);

/* The cells of a terminal that text takes, once it is made printable. */
int text_width(const char *text);

/* Prints text in exactly `width` cells of the terminal, padded or cut short. */
void text_print_padded(const char *text, int width);

/* Breaks a paragraph that starts `indent` cells into a line, and keeps that margin. */
char *text_wrap(const char *text, int indent);
void text_print_wrapped(const char *text, int indent);

/* Writes one line through GLib's handler for standard error. */
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
