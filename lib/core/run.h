/* The frame of every public function that takes scratch: it begins a call and ends it. */
#ifndef ICAI_RUN_H
#define ICAI_RUN_H

#include "core/call.h"

typedef enum icai_call_kind {
    ICAI_LOCAL,     /* this process alone; keeps its scratch, so that a repeat allocates nothing */
    ICAI_COLLECTIVE /* every rank together; gives most of its scratch back */
} icai_call_kind;

ica_status icai_run(ica_ctx *ctx, const char *name, icai_call_kind kind, icai_body_fn body,
                    void *arguments);

#endif
