/* The formats that a file's name or first bytes can announce, those that we lack included. */
#ifndef CLI_READING_FORMATS_H
#define CLI_READING_FORMATS_H

#include "base/common.h"

typedef enum format_kind { FORMAT_TABLE, FORMAT_AUDIO, FORMAT_EDF, FORMAT_OTHER } format_kind;

typedef struct cli_format {
    format_kind kind;
    const char *extensions; /* separated by spaces */
    const char *title;      /* follows "this is" */
    const char *magic;      /* its first bytes, or nullptr */
    const char *advice;     /* for when it is found in place of a table */
    int detail;             /* a table's separator, or libsndfile's number for a container */
} cli_format;

bool names_gzip(const char *path);

/* The format that an extension names, before any .gz; nullptr if it names none. */
const cli_format *format_named(const char *path);

/* Refuses bytes that are in a known format other than text, saying how to convert them. */
[[nodiscard]] bool format_check_text(const char *path, const char *bytes, size_t size,
                                     GError **error);

#endif
