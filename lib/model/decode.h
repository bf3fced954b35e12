/* From a file's bytes, of any format so far, to a model. */
#ifndef ICAI_DECODE_H
#define ICAI_DECODE_H

#include "model/format.h"
#include "model/model.h"

/* Fails unless a file of `size` bytes that begins so could be a model of a format that we read.
 * It reads no more than ICAI_HEADER_BYTES. */
void icai_check_header(icai_call *call, const unsigned char *bytes, int64_t size);

ica_model *icai_decode(icai_call *call, const unsigned char *bytes, int64_t size);

#endif
