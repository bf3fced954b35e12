/* Forging model files, and loading them as a host would. Shared with the fuzzer. */
#ifndef UNTRUSTED_H
#define UNTRUSTED_H

#include <ica/ica.h>

enum { WORD = 8, VERSION_AT = 8, LENGTH_AT = 16, HEADER_BYTES = 24 };

void put_word(unsigned char *at, uint64_t value);

/* Makes the length and the checksum right, so that the loader must judge the rest for itself. */
void reseal(unsigned char *file, int64_t size);

/* Loads the bytes and, if that succeeds, calls every function on the model. Returns the promise
 * that the library broke, or "". */
const char *fault_in_loading(const unsigned char *file, int64_t size, ica_status *status);

#endif
