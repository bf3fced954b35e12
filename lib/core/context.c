#include "core/context.h"

#include "core/numbers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define TEXT(token) #token
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *ica_version(void)
{
    return VERSION_TEXT(ICA_VERSION_MAJOR, ICA_VERSION_MINOR, ICA_VERSION_PATCH);
}

const char *ica_status_name(ica_status status)
{
#define NAMED(status) [status] = #status
    static const char *const names[] = {
        NAMED(ICA_OK),
        NAMED(ICA_ERR_ARGUMENT),
        NAMED(ICA_ERR_OPTION),
        NAMED(ICA_ERR_DATA),
        NAMED(ICA_ERR_MEMORY),
        NAMED(ICA_ERR_NUMERIC),
        NAMED(ICA_ERR_CANCELLED),
        NAMED(ICA_ERR_CALLBACK),
        NAMED(ICA_ERR_IO),
        NAMED(ICA_ERR_FORMAT),
        NAMED(ICA_ERR_VERSION),
    };
    return (unsigned)status < ICAI_LENGTH(names) ? names[status] : "unknown";
}

ica_ctx *ica_ctx_new(void)
{
    const icai_allocator *system = &icai_system_allocator;
    return ica_ctx_new_with_allocator(system->allocate, system->release, system->user);
}

ica_ctx *ica_ctx_new_with_allocator(ica_allocate_fn allocate, ica_release_fn release, void *user)
{
    ica_ctx *ctx = allocate && release ? allocate(user, sizeof *ctx) : nullptr;
    if (ctx) {
        *ctx = (ica_ctx){.scratch.allocator = {allocate, release, user}, .ranks.size = 1};
        ctx->widest = icai_widest_instruction_set();
        icai_reset_options(&ctx->options, &ctx->scratch.allocator);
    }
    return ctx;
}

void ica_ctx_free(ica_ctx *ctx)
{
    if (!ctx)
        return;
    icai_reset_options(&ctx->options, &ctx->scratch.allocator);
    icai_arena_clear(&ctx->scratch, 0);
    icai_release(&ctx->scratch.allocator, ctx);
}

const char *ica_ctx_message(const ica_ctx *ctx)
{
    return ctx ? ctx->message : "the context is NULL";
}

void icai_set_message(ica_ctx *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ctx->message, sizeof ctx->message, format, arguments);
    va_end(arguments);
}

void ica_ctx_set_progress(ica_ctx *ctx, ica_progress_fn progress, void *user)
{
    if (ctx) {
        ctx->progress = progress;
        ctx->progress_user = user;
    }
}

void ica_ctx_cancel(ica_ctx *ctx)
{
    if (ctx)
        atomic_store(&ctx->cancelled, true);
}

ica_status ica_ctx_set_ranks(ica_ctx *ctx, int64_t rank, int64_t size, ica_sum_fn sum, void *user)
{
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    ctx->message[0] = '\0';
    if (rank < 0 || rank >= size)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "there is no rank %" PRId64 " among %" PRId64,
                           rank, size);
    if (size > 1 && !sum)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "the sum callback is NULL");
    ctx->ranks = (icai_ranks){rank, size, sum, user};
    return ICA_OK;
}
