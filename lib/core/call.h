/* One call of a public function: its scratch, threads, progress and failure.
 *
 * A call owns no resource but its arena and its pool, and icai_run() puts both away. So a failure
 * needs no unwinding: icai_fail() jumps straight back there, and the code in between can be written
 * as expressions. Only the thread that a call belongs to may fail, and only while no pass is open,
 * no lock is held and no callback of the host is on the stack.
 */
#ifndef ICAI_CALL_H
#define ICAI_CALL_H

#include "core/context.h"
#include "core/pool.h"
#include "core/random.h"

#include <setjmp.h>

/* What must happen on the calling thread, such as a call to the BLAS. It may not fail. */
typedef void (*icai_errand_fn)(void *arguments);

/* While tasks run side by side, a worker's call has `post` and the caller's has `run`. */
typedef struct icai_errands {
    void (*post)(void *user, icai_errand_fn errand, void *arguments);
    void (*run)(void *user);
    void *user;
} icai_errands;

typedef struct icai_call {
    ica_ctx *ctx;
    const icai_options *options;
    icai_ranks ranks;
    icai_random random;
    ica_status status;
    int64_t threads;      /* 0 until first needed */
    double work;          /* operations in the passes so far */
    int64_t memory_limit; /* -1 until first needed */
    icai_pool pool;
    icai_errands errands;
    ica_progress progress;
    double span_start, span_size; /* the part of the call that the current run fills */
    double first_residual;
    double last_report;
    uint64_t fingerprint; /* of the results that every rank should have computed alike */
    bool follows_rank_0;  /* they have not, so all take rank 0's */
    bool disagreed;
    bool ranks_know_status; /* the other ranks already know how this call ends */
    jmp_buf on_failure;
} icai_call;

[[noreturn]] ICAI_PRINTF(3) void icai_fail(icai_call *call, ica_status status, const char *format,
                                           ...);

/* Fails unless `status` is ICA_OK, keeping the message that came with it. */
void icai_require(icai_call *call, ica_status status);

typedef void (*icai_body_fn)(icai_call *call, void *arguments);

/* Runs `body`, and returns the call's status even if it fails. */
ica_status icai_try(icai_call *call, icai_body_fn body, void *arguments);

static inline void icai_on_calling_thread(icai_call *call, icai_errand_fn errand, void *arguments)
{
    if (call->errands.post)
        call->errands.post(call->errands.user, errand, arguments);
    else
        errand(arguments);
}

/* Zeroed scratch that lasts until the call ends or rewinds past it. */
void *icai_scratch(icai_call *call, int64_t count, size_t size);
#define ICAI_NEW(call, type, count) ((type *)icai_scratch(call, count, sizeof(type)))

/* The same, not initialised. */
void *icai_raw_scratch(icai_call *call, int64_t count, size_t size);

/* Whether memory_limit leaves room for a copy that grows with the rows; and such a copy, not
 * initialised. */
bool icai_bulk_fits(icai_call *call, double bytes);
void *icai_bulk(icai_call *call, int64_t count, size_t size);

static inline icai_mark icai_here(const icai_call *call)
{
    return call->ctx->scratch.top;
}

static inline void icai_rewind(icai_call *call, icai_mark mark)
{
    icai_arena_rewind(&call->ctx->scratch, mark);
}

/* Operations that repay starting a thread. On two threads, fits of 1 to 10 ms take as long at a
 * third of this, and up to a tenth longer at three times it. */
constexpr double ICAI_WORK_TO_START_A_THREAD = 6e7;

/* Starts up to `wanted` workers, the caller included, and returns how many the call may use. */
int64_t icai_start_workers(icai_call *call, int64_t wanted);

/* The same for as many as would repay a job of so many operations, in so many pieces. */
int64_t icai_workers_for(icai_call *call, double work, int64_t pieces);

#endif
