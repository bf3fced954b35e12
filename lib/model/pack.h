/* From a draft in scratch to the caller's model, which is one block of memory. */
#ifndef ICAI_PACK_H
#define ICAI_PACK_H

#include "core/run.h"
#include "model/model.h"

typedef ica_model *(*icai_draft_fn)(icai_call *call, const void *arguments);

/* The whole of a public function that makes a model: it runs `draft`, and packs the result. */
ica_status icai_make_model(ica_ctx *ctx, const char *name, icai_call_kind kind, icai_draft_fn draft,
                           const void *arguments, ica_model **out);

#endif
