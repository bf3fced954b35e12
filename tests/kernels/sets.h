#ifndef SETS_H
#define SETS_H

#include "support.h"

/* Selects one of the instruction sets that this processor has; 0 past the last. */
static inline int use_instruction_set(int index)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    int count = 1;
#ifdef __x86_64__
    count += __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    count += __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
#endif
    if (index >= count || index >= COUNT(names))
        return 0;
    set_text("instruction_set", names[index]);
    return 1;
}

#endif
