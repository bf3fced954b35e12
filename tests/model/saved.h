/* The bytes of model files. The fixture owns all that these functions return. */
#ifndef SAVED_H
#define SAVED_H

#include "support.h"

typedef struct bytes {
    unsigned char *data;
    int64_t size;
} bytes;

void assert_same_bytes(bytes value, bytes expected);

bytes bytes_of(const ica_model *model);
const ica_model *loaded(bytes file);

bytes read_file(const char *path);
void write_file(const char *path, bytes file);

const ica_model *with_names(const ica_model *model, const char *const *names, int64_t count);
const ica_model *with_metadata(const ica_model *model, const char *key, const void *value,
                               int64_t size);

/* A clustered, rotated model of 4 variables and 2 criteria, with names and metadata. */
const ica_model *rich_model(void);

#endif
