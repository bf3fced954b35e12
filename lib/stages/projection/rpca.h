/* Regression-PCA on all the rows, which is also what a local model is compared with. */
#ifndef ICAI_RPCA_H
#define ICAI_RPCA_H

#include "stages/components.h"

ica_model *icai_draft_rpca(icai_call *call, icai_column_stats *stats);

#endif
