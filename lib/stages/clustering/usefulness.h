/* Whether local regressions beat one regression. */
#ifndef ICAI_USEFULNESS_H
#define ICAI_USEFULNESS_H

#include "stages/clustering/clusterer.h"

/* Stores the evidence, and flags clusters that have less than one cluster or do not predict better
 * with as many components. The draft must have its R squared, and `clusters` are standardized. */
void icai_judge_usefulness(icai_call *call, const icai_clusterer *self,
                           const icai_clusters *clusters, int64_t components);

/* Flags them too if cross-validation shows that they predict worse. */
void icai_judge_held_out(icai_call *call, ica_model *draft);

#endif
