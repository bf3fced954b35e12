/* What this process may use of the machine. */
#ifndef ICAI_MACHINE_H
#define ICAI_MACHINE_H

#include <stdint.h>

/* Within its affinity mask and its cgroups' quotas; at least 1. */
int64_t icai_usable_cpus(void);

/* Bytes that it could take without swapping or passing a cgroup's limit. */
int64_t icai_usable_memory(void);

/* Numbered as the choices of the option instruction_set. */
typedef enum icai_instruction_set {
    ICAI_BASELINE = 1,
    ICAI_AVX2 = 2,
    ICAI_AVX512 = 3
} icai_instruction_set;

icai_instruction_set icai_widest_instruction_set(void);

/* A monotonic clock. */
double icai_seconds(void);

#endif
