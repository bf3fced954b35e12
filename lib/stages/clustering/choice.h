/* The number of clusters: as the caller gives it, or chosen by the evidence. */
#ifndef ICAI_CHOICE_H
#define ICAI_CHOICE_H

#include "stages/projection/folds.h"

/* `fit` must store the draft's evidence if the option says to choose. `automatic` is the number for
 * the option "auto". */
ica_model *icai_draft_clusters(icai_call *call, icai_column_stats *stats, icai_local_fit_fn fit,
                               int64_t automatic);

/* What the option or the given start asks for; for a choice, `automatic`. */
int64_t icai_clusters_wanted(const icai_call *call, int64_t automatic);

#endif
