/* How the examples deal with failures: they say why, and exit. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>

#include <ica/ica.h>

static inline void require(int condition, const char *complaint)
{
    if (!condition) {
        (void)fprintf(stderr, "error: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static inline void check(const ica_ctx *ctx, ica_status status)
{
    require(status == ICA_OK, ica_ctx_message(ctx));
}

static inline ica_ctx *new_context(void)
{
    ica_ctx *ctx = ica_ctx_new();
    require(ctx != NULL, "out of memory");
    return ctx;
}

/* A fit can succeed and still not deserve trust, so always look at its flags. */
static inline void print_flags(const ica_model *model)
{
    for (uint32_t flag = 1; ica_flag_name(flag); flag <<= 1)
        if (ica_model_flags(model) & flag)
            printf("Caution: %s\n", ica_flag_text(flag));
}

#endif
