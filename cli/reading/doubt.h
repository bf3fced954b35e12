/* Data that reads well, but is seldom meant as it stands. */
#ifndef CLI_READING_DOUBT_H
#define CLI_READING_DOUBT_H

#include "base/common.h"

/* Fails with the cause and its remedy. Under --as-is it makes a note of them, and gives true. */
[[nodiscard, gnu::format(printf, 3, 4)]] bool doubt(bool as_is, GError **error, const char *format,
                                                    ...);

#endif
