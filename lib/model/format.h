/* What writing and reading a model file share. docs/format.md describes the bytes. */
#ifndef ICAI_FORMAT_H
#define ICAI_FORMAT_H

#include <stdint.h>

enum {
    ICAI_FORMAT = 2,
    ICAI_WORD = 8,
    ICAI_HEADER_BYTES = 3 * ICAI_WORD /* the signature, the format and the length */
};

extern const char icai_signature[];

/* The CRC-32 of zlib and PNG. */
uint32_t icai_checksum(const unsigned char *bytes, int64_t size);

#endif
