/* Doubles to and from text, correctly rounded and whatever the locale. */
#ifndef CLI_BASE_NUMBER_H
#define CLI_BASE_NUMBER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NUMBER_TEXT_BYTES = 32 };

/* True if all of the text is one number in C's notation, with no plus sign before it. */
bool number_from_text(const char *text, size_t length, double *value);

/* Writes the shortest text that reads back as `value`, ended by a zero. Returns its length. */
size_t number_to_text(double value, char text[NUMBER_TEXT_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
