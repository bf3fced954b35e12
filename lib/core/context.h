/* What a context holds between calls. */
#ifndef ICAI_CONTEXT_H
#define ICAI_CONTEXT_H

#include "core/machine.h"
#include "core/options.h"

#include <stdatomic.h>

#define ICAI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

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
    char message[ICAI_MESSAGE_SIZE];
};

/* Sets the message and returns `status`: the way to fail for functions that hold no resources. */
ICAI_PRINTF(3)
__attribute__((cold)) ica_status icai_refuse(ica_ctx *ctx, ica_status status, const char *format,
                                             ...);

#endif
