/* Makes an EDF or BDF file acceptable to EDFlib, or says what is wrong with it. */
#ifndef CLI_READING_EDF_REPAIR_H
#define CLI_READING_EDF_REPAIR_H

#include "base/common.h"

/* The descriptor of a copy in memory with the same samples, or -1. A file whose size differs from
 * what its header says is a doubt. */
int edf_repair(const char *path, bool as_is, GError **error);

#endif
