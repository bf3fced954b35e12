/* Small arithmetic that every layer needs. */
#ifndef ICAI_NUMBERS_H
#define ICAI_NUMBERS_H

#include <stdint.h>

#define ICAI_LENGTH(array) ((int64_t)(sizeof(array) / sizeof *(array)))

static inline int64_t icai_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t icai_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t icai_divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

static inline int64_t icai_round_up(int64_t count, int64_t unit)
{
    return icai_divide_up(count, unit) * unit;
}

static inline double icai_square(double value)
{
    return value * value;
}

#endif
