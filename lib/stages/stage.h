/* The table of stages, and what each of them does around its fit. */
#ifndef ICAI_STAGE_H
#define ICAI_STAGE_H

#include "model/pack.h"

/* NULL if there is none. */
const ica_stage *icai_stage_named(const char *name);

/* The whole of a stage's public function: icai_make_model() on all ranks, after which the starts
 * that the stage reads are cleared. */
ica_status icai_run_stage(ica_ctx *ctx, const char *name, icai_draft_fn draft,
                          const void *arguments, ica_model **out);

/* Records the options that a stage reads. A rotation's replace those of any earlier one. */
void icai_record_settings(icai_call *call, ica_model *draft, const char *name);

/* Replaces a recorded "auto" by the word that it came to. */
void icai_record_choice(ica_model *draft, const char *key, const char *word);

#endif
