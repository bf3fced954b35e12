/* Keeps OpenBLAS from hanging under ulimit -v or ulimit -d. */
#ifndef CLI_VERBS_ADDRESS_SPACE_H
#define CLI_VERBS_ADDRESS_SPACE_H

#include "base/common.h"

/* Must run before any library is initialised, from the program's .preinit_array. */
void address_space_limit_blas(int argc, char **argv, char **environment);

/* Call it before reading the data for a fit. Applying a model never calls the BLAS. */
[[nodiscard]] bool address_space_reserve_blas(GError **error);

#endif
