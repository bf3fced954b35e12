/* From a file to UTF-8 text in memory. Each function gives nullptr on an error. */
#ifndef CLI_READING_TEXT_FILE_H
#define CLI_READING_TEXT_FILE_H

#include "base/common.h"

/* A file's bytes, decompressed if they are gzip. A path of "-" is standard input. */
GBytes *text_file_load(const char *path, GError **error);

/* The text without its byte-order mark. With no encoding it is UTF-8, or UTF-16 if so marked. */
GBytes *text_file_decode(GBytes *bytes, const char *encoding, GError **error);

#endif
