/* Which distant rows have a shape that no source or cluster has. */
#ifndef ICAI_SHAPES_H
#define ICAI_SHAPES_H

#include "pass/examination.h"

/* A first look that needs no ordinary rows or cones, and spares most natural data their cost. */
bool icai_may_be_unnatural(const icai_examination *exam);

bool icai_has_pop_or_fill(icai_call *call, const icai_examination *exam);

/* Each sets `filled`, `suspect` and `proven`, and the first `untold`. */
void icai_suspect_all_but_sources(icai_call *call, icai_examination *exam);
void icai_suspect_all_but_groups(icai_call *call, icai_examination *exam);

/* Whether sound rows are worth a second opinion from a fit without them. */
bool icai_merits_refit(icai_call *call, const icai_examination *exam);

#endif
