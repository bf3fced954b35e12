#include "core/call.h"

#include "core/machine.h"
#include "core/numbers.h"

#include <math.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>

/* Below this, asking the system how much memory it has would cost more than the copy. */
constexpr double NEGLIGIBLE_BYTES = 8 << 20;

void icai_fail(icai_call *call, ica_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->ctx->message, sizeof call->ctx->message, format, arguments);
    va_end(arguments);
    call->status = status;
    longjmp(call->on_failure, 1);
}

void icai_require(icai_call *call, ica_status status)
{
    if (status != ICA_OK) {
        call->status = status;
        longjmp(call->on_failure, 1);
    }
}

ica_status icai_try(icai_call *call, icai_body_fn body, void *arguments)
{
    jmp_buf outer;
    memcpy(outer, call->on_failure, sizeof outer);
    if (setjmp(call->on_failure) == 0)
        body(call, arguments);
    memcpy(call->on_failure, outer, sizeof outer);
    return call->status;
}

static void *take(icai_call *call, void *(*from)(icai_arena *, size_t), int64_t count, size_t size)
{
    size_t bytes;
    bool absurd = ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2;
    void *block = absurd ? nullptr : from(&call->ctx->scratch, bytes);
    if (!block)
        icai_fail(call, ICA_ERR_MEMORY, "out of memory: could not get %.0f bytes",
                  (double)count * (double)size);
    return block;
}

void *icai_raw_scratch(icai_call *call, int64_t count, size_t size)
{
    return take(call, icai_arena_take, count, size);
}

void *icai_scratch(icai_call *call, int64_t count, size_t size)
{
    return memset(icai_raw_scratch(call, count, size), 0, (size_t)count * size);
}

void *icai_bulk(icai_call *call, int64_t count, size_t size)
{
    return take(call, icai_arena_take_bulk, count, size);
}

bool icai_bulk_fits(icai_call *call, double bytes)
{
    double total = bytes + (double)call->ctx->scratch.bulk_bytes;
    if (call->memory_limit < 0) {
        if (total <= NEGLIGIBLE_BYTES)
            return true;
        call->memory_limit = icai_usable_memory() / 2;
    }
    return total <= (double)call->memory_limit;
}

int64_t icai_start_workers(icai_call *call, int64_t wanted)
{
    if (wanted <= 1)
        return 1;
    if (call->threads == 0) {
        const icai_setting *threads = &call->options->threads;
        call->threads = threads->automatic ? icai_usable_cpus() : threads->integer;
    }
    if (call->threads == 1)
        return 1;
    if (!call->pool.workers) {
        /* Not from the arena, which may be rewound while the threads live. */
        icai_worker *room =
            icai_allocate(&call->ctx->scratch.allocator, (size_t)call->threads * sizeof *room);
        if (!room)
            icai_fail(call, ICA_ERR_MEMORY, "out of memory for the threads");
        icai_pool_init(&call->pool, room);
    }
    icai_pool_grow(&call->pool, icai_min(wanted, call->threads) - 1);
    return icai_min(wanted, call->pool.started + 1);
}

int64_t icai_workers_for(icai_call *call, double work, int64_t pieces)
{
    /* Operations that repay handing a thread a part of one job. On two threads, a third or three
     * times this makes no measurable difference. */
    constexpr double WORK_TO_SHARE = 3e5;
    call->work += work;
    /* A call is expected to last as long again as it has, and a few more such jobs. */
    double useful =
        fmin(work / WORK_TO_SHARE, 1 + (call->work + 3 * work) / ICAI_WORK_TO_START_A_THREAD);
    return icai_start_workers(call, icai_min(pieces, (int64_t)fmin(useful, 1e6)));
}
