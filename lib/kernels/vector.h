/* The vector type of one precision and instruction set, and its few primitives. */
#ifndef ICAI_VECTOR_H
#define ICAI_VECTOR_H

#include "core/numbers.h"
#include "kernels/kernels.h"

#ifndef ICAI_BITS
#define ICAI_BITS 64
#endif

#if defined(__AVX512F__)
#define VECTOR_BITS 512
#elif defined(__AVX2__)
#define VECTOR_BITS 256
#else
#define VECTOR_BITS 128
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
#define REGISTERS 32
#else
#define REGISTERS 16
#endif

#if ICAI_BITS == 32
typedef float real;
typedef uint32_t word;
#else
typedef double real;
typedef uint64_t word;
#endif

#define LANES (VECTOR_BITS / ICAI_BITS)
#define VECTOR_OF(type, lanes) type __attribute__((vector_size((lanes) * sizeof(type)), may_alias))

typedef VECTOR_OF(real, LANES) vec;
typedef VECTOR_OF(word, LANES) bits;

/* A tile is an array of these. */
typedef vec column[ICAI_TILE / LANES];

/* Blocks of registers are written as loops over constant sizes, which must be unrolled. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

/* A strip is a whole number of these in every build, and an even number for doubles. */
enum { RUN = 4 };

#define LANES_2(f, a, l) f(a, l), f(a, (l) + 1)
#define LANES_4(f, a, l) LANES_2(f, a, l), LANES_2(f, a, (l) + 2)
#define LANES_8(f, a, l) LANES_4(f, a, l), LANES_4(f, a, (l) + 4)
#define LANES_16(f, a, l) LANES_8(f, a, l), LANES_8(f, a, (l) + 8)
#if LANES == 2
#define EACH_LANE(f, a) LANES_2(f, a, 0)
#elif LANES == 4
#define EACH_LANE(f, a) LANES_4(f, a, 0)
#elif LANES == 8
#define EACH_LANE(f, a) LANES_8(f, a, 0)
#else
#define EACH_LANE(f, a) LANES_16(f, a, 0)
#endif

#define SHUFFLE __builtin_shufflevector

/* Swaps the odd runs of `span` lanes in a with the even runs in b. Doing so for each power of two
 * transposes a square of vectors. */
#define EVEN_RUN(span, l) (((l) & (span) ? LANES + (l) - (span) : (l)) % (2 * LANES))
#define ODD_RUN(span, l) (((l) & (span) ? LANES + (l) : (l) + (span)) % (2 * LANES))
#define BUTTERFLY(a, b, span)                                                                      \
    do {                                                                                           \
        vec even = SHUFFLE(a, b, EACH_LANE(EVEN_RUN, span));                                       \
        (b) = SHUFFLE(a, b, EACH_LANE(ODD_RUN, span));                                             \
        (a) = even;                                                                                \
    } while (0)

static const word SIGN_BIT = (word)1 << (ICAI_BITS - 1);

INLINE vec splat(real value)
{
    return value - (vec){0};
}

/* `mask` is the result of a comparison. */
#define CHOOSE(mask, yes, no) ((vec)(((bits)(mask) & (bits)(yes)) | (~(bits)(mask) & (bits)(no))))

/* These two give b if either is NaN. */
INLINE vec lesser(vec a, vec b)
{
    return CHOOSE(a < b, a, b);
}

INLINE vec greater(vec a, vec b)
{
    return CHOOSE(a > b, a, b);
}

INLINE vec magnitude(vec a)
{
    return (vec)((bits)a & ~SIGN_BIT);
}

INLINE vec with_sign_of(vec sign, vec positive)
{
    return (vec)((bits)positive | ((bits)sign & SIGN_BIT));
}

INLINE void look_ahead(icai_lookahead *ahead)
{
    if (ahead->next < ahead->end) {
        __builtin_prefetch(ahead->next, 0, 2);
        ahead->next += ICAI_ALIGNMENT;
    }
}

/* Before a loop of so many turns, each of a few cycles. A line in each turn would outrun the
 * memory, and cost a pass 3% to 8%. */
INLINE void look_ahead_for(icai_lookahead *ahead, int64_t turns)
{
    /* From 4 to 8 the time is the same; with 16, a tile of 16 columns comes too late. */
    enum { TURNS_EACH_LINE = 6 };
    for (int64_t turn = 0; turn < turns && ahead->next < ahead->end; turn += TURNS_EACH_LINE)
        look_ahead(ahead);
}

#define ACROSS(span, l) (((l) ^ (span)) % LANES)

INLINE real lane_sum(vec a)
{
    if (LANES > 8)
        a += SHUFFLE(a, a, EACH_LANE(ACROSS, 8));
    if (LANES > 4)
        a += SHUFFLE(a, a, EACH_LANE(ACROSS, 4));
    if (LANES > 2)
        a += SHUFFLE(a, a, EACH_LANE(ACROSS, 2));
    return a[0] + a[1];
}

#endif
