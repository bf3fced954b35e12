/* The bytes of a model file, as docs/format.md describes them. */
#ifndef ICAI_FORMAT_H
#define ICAI_FORMAT_H

#include "model/model.h"

/* The signature, the version and the length. */
enum { ICAI_HEADER_BYTES = 24 };

/* Returns the file's length, and writes it unless `bytes` is NULL. */
int64_t icai_encode(const ica_model *model, unsigned char *bytes);

/* Fails unless a file of `size` bytes that begins so could be a model of a version that we read.
 * It reads no more than ICAI_HEADER_BYTES. */
void icai_check_header(icai_call *call, const unsigned char *bytes, int64_t size);

ica_model *icai_decode(icai_call *call, const unsigned char *bytes, int64_t size);

#endif
