/* SplitMix64: a private generator whose n-th output can be had without the ones before it. */
#ifndef ICAI_RANDOM_H
#define ICAI_RANDOM_H

#include <stdint.h>

typedef struct icai_random {
    uint64_t seed;
    uint64_t drawn;
} icai_random;

static inline uint64_t icai_hash(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t icai_random_bits(icai_random *random)
{
    return icai_hash(random->seed, random->drawn++);
}

/* In [0, 1). */
static inline double icai_uniform(icai_random *random)
{
    return (double)(icai_random_bits(random) >> 11) * 0x1p-53;
}

/* Roughly normal with mean 0, which is all that a random direction needs. It uses no libm, so every
 * machine starts from the same bits. */
static inline double icai_near_normal(icai_random *random)
{
    double sum = -2;
    for (int i = 0; i < 4; i++)
        sum += icai_uniform(random);
    return sum;
}

#endif
