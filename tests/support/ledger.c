#include "ledger.h"

#include <stdlib.h>

#include "support.h"

typedef union header {
    size_t bytes;
    max_align_t alignment;
} header;

static void *allocate(void *user, size_t bytes)
{
    ledger *book = user;
    book->calls_from_other_threads += !pthread_equal(book->thread, pthread_self());
    if (++book->requests == book->refused_request)
        return NULL;
    if (book->bytes + bytes > book->peak_bytes)
        book->peak_bytes = book->bytes + bytes;

    header *block = malloc(sizeof *block + bytes);
    if (!block)
        return NULL;
    block->bytes = bytes;
    book->blocks++;
    book->bytes += bytes;
    return memset(block + 1, 0xff, bytes);
}

static void release(void *user, void *memory)
{
    ledger *book = user;
    header *block = (header *)memory - 1;
    book->calls_from_other_threads += !pthread_equal(book->thread, pthread_self());
    book->blocks--;
    book->bytes -= block->bytes;
    free(block);
}

static ica_ctx *with_fixture_options(ica_ctx *ctx)
{
    const ica_option *option;
    for (int64_t i = 0; ctx && (option = ica_option_at(i)); i++) {
        const char *word = NULL;
        double real = 0;
        int64_t whole = 0;
        if (option->type == ICA_OPTION_MATRIX)
            continue;
        assert_ok(ica_get_text(context(), option->key, &word));
        if (word) {
            assert_int_equal(ica_set_text(ctx, option->key, word), ICA_OK);
        } else if (option->type == ICA_OPTION_REAL) {
            assert_ok(ica_get_real(context(), option->key, &real));
            assert_int_equal(ica_set_real(ctx, option->key, real), ICA_OK);
        } else {
            assert_ok(ica_get_int(context(), option->key, &whole));
            assert_int_equal(ica_set_int(ctx, option->key, whole), ICA_OK);
        }
    }
    return ctx;
}

ica_ctx *twin_context(void)
{
    return with_fixture_options(ica_ctx_new());
}

ica_ctx *counted_context(ledger *book)
{
    book->thread = pthread_self();
    return with_fixture_options(ica_ctx_new_with_allocator(allocate, release, book));
}

uint64_t fingerprint(ica_ctx *ctx, const ica_model *model)
{
    int64_t size = 0;
    uint64_t hash = 0;
    if (ica_model_save_buffer(ctx, model, NULL, 0, &size) != ICA_OK)
        return 0;
    unsigned char *bytes = malloc(size);
    if (bytes && ica_model_save_buffer(ctx, model, bytes, size, &size) == ICA_OK)
        for (int64_t i = 0; i < size; i++)
            hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3) + 1;
    free(bytes);
    return hash;
}
