/* libFuzzer's entry to the model loader: ./run fuzz model. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/untrusted.h"

static void load(const unsigned char *file, size_t size)
{
    ica_status status;
    const char *fault = fault_in_loading(file, (int64_t)size, &status);
    if (*fault) {
        (void)fprintf(stderr, "%s\n", fault);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    load(input, size);

    /* No mutation would get past the checksum by itself. */
    unsigned char *file = memcpy(malloc(size), input, size);
    reseal(file, (int64_t)size);
    load(file, size);
    free(file);
    return 0;
}
