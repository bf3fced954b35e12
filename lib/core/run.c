#include "core/run.h"

#include "core/ranks.h"

/* Spares repeated small fits their allocations, yet an idle context holds little. */
constexpr size_t SCRATCH_KEPT_AFTER_A_FIT = 4 << 20;

static void run_once(icai_call *call, icai_call_kind kind, icai_body_fn body, void *arguments)
{
    ica_ctx *ctx = call->ctx;
    ctx->message[0] = '\0';
    call->options = &ctx->options;
    call->ranks = kind == ICAI_COLLECTIVE ? ctx->ranks : (icai_ranks){.size = 1};
    call->random.seed = icai_hash(0, (uint64_t)ctx->options.seed.integer);
    call->memory_limit = icai_int_or(&ctx->options.memory_limit, -1);
    icai_try(call, body, arguments);
    icai_pool_join(&call->pool);
    icai_release(&ctx->scratch.allocator, call->pool.workers);
    icai_end_with_ranks(call);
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
        call = (icai_call){.ctx = ctx, .progress = call.progress, .follows_rank_0 = true};
        run_once(&call, kind, body, arguments);
    }
    return call.status;
}
