/* What a context holds between calls. */
#ifndef ICAI_CONTEXT_H
#define ICAI_CONTEXT_H

#include "core/machine.h"
#include "core/options.h"

#include <stdatomic.h>

#define ICAI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Room for a few sentences. Ranks exchange a message at this fixed length. */
enum { ICAI_MESSAGE_SIZE = 512 };

typedef struct icai_ranks {
    int64_t rank;
    int64_t size;
    ica_sum_fn sum;
    void *user;
} icai_ranks;

struct ica_ctx {
    atomic_bool cancelled;
    icai_instruction_set widest;
    icai_arena scratch;
    icai_ranks ranks;
    ica_progress_fn progress;
    void *progress_user;
    icai_options options;
    const ica_model *previous; /* during ica_refit(), the model to start from */
    char message[ICAI_MESSAGE_SIZE];
};

[[gnu::cold]] ICAI_PRINTF(2) void icai_set_message(ica_ctx *ctx, const char *format, ...);

/* Sets the message and gives `status`: the way to fail for functions that hold no resources. */
#define icai_refuse(ctx, status, ...) (icai_set_message(ctx, __VA_ARGS__), (status))

#endif
