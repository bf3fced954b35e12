/* The exponential and the logarithm on vectors, for just the arguments that the kernels have. */
#ifndef ICAI_ELEMENTARY_H
#define ICAI_ELEMENTARY_H

#include "kernels/vector.h"

/* POWER_TERMS interpolate (2^f - 1) / f at the Chebyshev points of [-1/2, 1/2]. */
#if ICAI_BITS == 32
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, ATANH_TERMS = 5 };
static const real LEAST_POWER = -60;
static const real POWER_TERMS[] = {0.69314718F, 0.24022349F, 0.05550381F, 0.0096663685F,
                                   0.0013381303F};
#else
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, ATANH_TERMS = 10 };
static const real LEAST_POWER = -500;
static const real POWER_TERMS[] = {
    0.6931471805599453,     0.24022650695910097,   0.0555041086648216,    0.009618129107606888,
    0.0013333558146416936,  0.0001540353044173605, 1.525273382983612e-05, 1.321544258792169e-06,
    1.0178062445845774e-07, 7.072585949269223e-09, 4.4549605981865186e-10};
#endif

static const real LOG_2 = (real)0.6931471805599453;
static const real ROOT_HALF = (real)0.7071067811865476;
static const real LOG2_E = (real)1.4426950408889634;

/* Adding this rounds a small number to an integer, and leaves that in the low bits. */
static const real ROUNDER = (real)((word)3 << (FRACTION_BITS - 1));

/* 2^x, where that is a normal number; exactly 1 at 0. */
INLINE vec moderate_power_of_two(vec x)
{
    vec rounded = x + ROUNDER;
    vec fraction = x - (rounded - ROUNDER);
    vec sum = splat(POWER_TERMS[ICAI_LENGTH(POWER_TERMS) - 1]);
    UNROLL
    for (int64_t i = ICAI_LENGTH(POWER_TERMS) - 2; i >= 0; i--)
        sum = sum * fraction + POWER_TERMS[i];
    sum = sum * fraction + 1;
    return (vec)((bits)sum + ((bits)rounded << FRACTION_BITS));
}

/* 2^x for x <= 0. It is 0 below 2^LEAST_POWER, whose square is still a normal number, since
 * subnormal ones are slow. */
INLINE vec power_of_two(vec x)
{
    return CHOOSE(x < LEAST_POWER, splat(0), moderate_power_of_two(x));
}

/* log((1 + s) / (1 - s)) = 2 atanh s, for |s| <= 3 - sqrt 8. */
INLINE vec twice_atanh(vec s)
{
    vec square = s * s, sum = splat((real)2 / (2 * ATANH_TERMS - 1));
    UNROLL
    for (int i = ATANH_TERMS - 2; i >= 0; i--)
        sum = sum * square + (real)2 / (real)(2 * i + 1);
    return sum * s;
}

/* log x for x in [1/2, 1]. */
INLINE vec small_logarithm(vec x)
{
    return twice_atanh((x - ROOT_HALF) / (x + ROOT_HALF)) - LOG_2 / 2;
}

/* log x for positive normal x = 2^k m, with m within a factor of sqrt 2 of 1. */
INLINE vec logarithm(vec x)
{
    bits one = (bits)splat(1), root_half = (bits)splat(ROOT_HALF);
    bits biased = ((bits)x + (one - root_half)) >> FRACTION_BITS;
    vec m = (vec)((bits)x - (biased << FRACTION_BITS) + one);
    vec k = (vec)(biased + (bits)splat(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
    return k * LOG_2 + twice_atanh((m - 1) / (m + 1));
}

#endif
