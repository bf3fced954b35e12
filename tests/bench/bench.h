/* What the C benchmarks share. */
#ifndef BENCH_H
#define BENCH_H

#include <ica/ica.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void check(const ica_ctx *ctx, ica_status status)
{
    if (status != ICA_OK) {
        fprintf(stderr, "%s\n", ica_ctx_message(ctx));
        exit(1);
    }
}

static inline int64_t argument(int count, char **arguments, int place)
{
    if (place >= count) {
        fprintf(stderr, "%s is run by main.py, which gives it more arguments\n", arguments[0]);
        exit(2);
    }
    return strtoll(arguments[place], NULL, 10);
}

/* Rows `first` on of an endless mixture of Laplace sources. */
static inline double *new_mixture(int64_t first, int64_t rows, int64_t cols)
{
    double *x = malloc((size_t)(rows * cols) * sizeof *x);
    if (!x)
        exit(1);
    for (int64_t i = 0; i < rows * cols; i++) {
        uint64_t bits = (uint64_t)(first * cols + i + 1) * 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
        double size = -log(((double)(bits >> 11) + 0.5) * 0x1p-53);
        x[i] = ((bits >> 10) & 1 ? size : -size) + (i % cols ? 0.7 * x[i - 1] : 0);
    }
    return x;
}

#endif
