/* Choosing the number of principal components from their variances. */
#ifndef ICAI_EVIDENCE_H
#define ICAI_EVIDENCE_H

#include "stages/components.h"

/* Whether the option components is mle, or a share of the variance. */
bool icai_order_is_by_variances(const icai_options *options);

/* The order that it then chooses, for variances that fall along a row, one for each unit of rank.
 * The draft gets it and the curve. */
int64_t icai_order_by_variances(icai_call *call, const icai_column_stats *stats, icai_mat variances,
                                ica_model *draft);

#endif
