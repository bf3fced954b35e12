/* From a model to its file's bytes. */
#ifndef ICAI_ENCODE_H
#define ICAI_ENCODE_H

#include "model/model.h"

/* Returns the file's length, and writes it unless `bytes` is NULL. */
int64_t icai_encode(const ica_model *model, unsigned char *bytes);

#endif
