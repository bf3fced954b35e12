/* How well a partition describes the rows, for choosing among numbers of varieties. */
#ifndef ICAI_GAUSSIAN_EVIDENCE_H
#define ICAI_GAUSSIAN_EVIDENCE_H

#include "stages/components.h"

double icai_gaussian_evidence(icai_call *call, icai_column_stats *stats, const ica_model *draft);

#endif
