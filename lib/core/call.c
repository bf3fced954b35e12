#include "core/call.h"

#include "core/machine.h"
#include "core/numbers.h"
#include "core/ranks.h"

#include <stdarg.h>
#include <stdio.h>

static const size_t SCRATCH_KEPT_AFTER_A_FIT = 4 << 20;

/* Below this, asking the system how much memory it has would cost more than the copy. */
static const double NEGLIGIBLE_BYTES = 8 << 20;

/* Alone in its frame, so that no local variable is alive across the jump. */
__attribute__((noinline)) static void attempt(icai_call *call, icai_body_fn body, void *arguments)
{
    if (setjmp(call->way_out) == 0)
        body(call, arguments);
}

static void run_once(icai_call *call, icai_call_kind kind, icai_body_fn body, void *arguments)
{
    ica_ctx *ctx = call->ctx;
    ctx->message[0] = '\0';
    call->options = &ctx->options;
    call->ranks = kind == ICAI_COLLECTIVE ? ctx->ranks : (icai_ranks){.size = 1};
    call->random.seed = icai_hash(0, (uint64_t)ctx->options.seed.integer);
    call->memory_limit = icai_int_or(&ctx->options.memory_limit, -1);
    attempt(call, body, arguments);
    icai_crew_dismiss(&call->crew);
    icai_release(&ctx->scratch.allocator, call->crew.workers);
    icai_settle_with_ranks(call);
    icai_arena_clear(&ctx->scratch, kind == ICAI_LOCAL ? SIZE_MAX : SCRATCH_KEPT_AFTER_A_FIT);
}

ica_status icai_run(ica_ctx *ctx, const char *name, icai_call_kind kind, icai_body_fn body,
                    void *arguments)
{
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    icai_call call = {.ctx = ctx, .progress.stage = name};
    run_once(&call, kind, body, arguments);
    if (call.disagreed) {
        call = (icai_call){.ctx = ctx, .progress = call.progress, .dictated = true};
        run_once(&call, kind, body, arguments);
    }
    return call.status;
}

void icai_fail(icai_call *call, ica_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->ctx->message, sizeof call->ctx->message, format, arguments);
    va_end(arguments);
    call->status = status;
    longjmp(call->way_out, 1);
}

void icai_require(icai_call *call, ica_status status)
{
    if (status != ICA_OK) {
        call->status = status;
        longjmp(call->way_out, 1);
    }
}

static void *take(icai_call *call, void *(*from)(icai_arena *, size_t), int64_t count, size_t size)
{
    size_t bytes;
    bool absurd = __builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2;
    void *block = absurd ? NULL : from(&call->ctx->scratch, bytes);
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

int64_t icai_hire(icai_call *call, int64_t wanted)
{
    if (wanted <= 1)
        return 1;
    if (call->threads == 0) {
        const icai_setting *threads = &call->options->threads;
        call->threads = threads->automatic ? icai_usable_cpus() : threads->integer;
    }
    if (call->threads == 1)
        return 1;
    if (!call->crew.workers) {
        /* Not from the arena, which may be rewound while the threads live. */
        icai_worker *room =
            icai_allocate(&call->ctx->scratch.allocator, (size_t)call->threads * sizeof *room);
        if (!room)
            icai_fail(call, ICA_ERR_MEMORY, "out of memory for the threads");
        icai_crew_form(&call->crew, room);
    }
    icai_crew_hire(&call->crew, icai_min(wanted, call->threads) - 1);
    return icai_min(wanted, call->crew.hired + 1);
}
