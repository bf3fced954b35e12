/* pass_rate THREADS ROWS COMPONENTS SET: the rate of one logcosh pass in float32, and the peak rate
 * of multiply-adds on as many threads, in operations a second. SET is 2 for AVX2, or 0 for the
 * widest. */
#include "one_pass.h"

#include "pass/score.h"
#include "pass/screening.h"

enum { ROUNDS = 15, MOST_SECONDS = 3, CHAINS = 12, STEPS = 4000000 };

#define MULTIPLY_ADDS(name, bytes, ...)                                                            \
    __VA_ARGS__ static void *name(void *operations)                                                \
    {                                                                                              \
        typedef float vector __attribute__((vector_size(bytes)));                                  \
        volatile float unknown = 0.5F;                                                             \
        vector factor = unknown - (vector){0}, sums[CHAINS];                                       \
        for (int i = 0; i < CHAINS; i++)                                                           \
            sums[i] = factor + (float)i;                                                           \
        for (int step = 0; step < STEPS; step++)                                                   \
            _Pragma("GCC unroll 16") for (int i = 0; i < CHAINS; i++) sums[i] =                    \
                sums[i] * factor + factor;                                                         \
        for (int i = 1; i < CHAINS; i++)                                                           \
            sums[0] += sums[i];                                                                    \
        unknown = sums[0][0] + sums[0][(bytes) / 4 - 1];                                           \
        *(double *)operations = 2.0 * STEPS * CHAINS * (bytes) / 4;                                \
        return NULL;                                                                               \
    }

MULTIPLY_ADDS(on_baseline, 16, __attribute__((noinline)))
#ifdef __x86_64__
MULTIPLY_ADDS(on_avx2, 32, __attribute__((target("avx2,fma"))))
MULTIPLY_ADDS(on_avx512, 64, __attribute__((target("avx512f"))))
static void *(*const loops[])(void *) = {NULL, on_baseline, on_avx2, on_avx512};
#else
static void *(*const loops[])(void *) = {NULL, on_baseline};
#endif

/* On one thread, while the others are idle: the clock can only be higher than with all at work. */
static double peak_of_one_thread(const ica_ctx *ctx)
{
    double operations, start = seconds();
    loops[icai_int_or(&ctx->options.instruction_set, ctx->widest)](&operations);
    return operations / (seconds() - start);
}

static void time_passes(icai_call *call, void *data)
{
    icai_column_stats *stats = icai_stats_of_data(call, data, false, ICAI_VARIANCES);
    int64_t size = stats->variables;
    icai_signal signal = icai_signal_of((icai_part){.rows = &stats->rows}, stats->standardized.mean,
                                        stats->scale, icai_identity(call, size), stats->effective);
    icai_prepare_signal(call, &signal, false);
    icai_mat w = icai_scaled(call, icai_random_matrix(call, size, size), 1 / sqrt((double)size));
    double fastest = INFINITY, peak = 0;
    double end = seconds() + MOST_SECONDS;
    for (int round = 0; round < ROUNDS && seconds() < end; round++) {
        peak = fmax(peak, peak_of_one_thread(call->ctx));
        for (int repeat = 0; repeat < 3; repeat++) {
            double start = seconds();
            icai_score(call, &signal, w, (icai_request){.contrast = ICAI_LOGCOSH});
            fastest = fmin(fastest, seconds() - start);
        }
    }
    printf("{\"pass\": %g, \"peak\": %g}\n", 4.0 * (double)(stats->used * size * size) / fastest,
           peak * (double)call->options->threads.integer);
}

int main(int count, char **arguments)
{
    run_on_mixture(count, arguments, time_passes);
    return 0;
}
