/* A few principal components of many columns, without the covariance matrix. */
#ifndef ICAI_TRUNCATED_H
#define ICAI_TRUNCATED_H

#include "stages/components.h"

/* What a whitening should ask the first look at these rows for. */
icai_detail icai_detail_for_whitening(icai_call *call, const icai_rows *rows);

/* The map from standardized x to as many principal components as the options ask for, of variance
 * 1. It is absent if the full solver would be quicker or is needed to judge the rank, and `stats`
 * then has what that needs. */
icai_mat icai_truncated_whitener(icai_call *call, icai_column_stats *stats);

#endif
