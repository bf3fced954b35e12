/* Cross-validation of a regression. */
#ifndef ICAI_FOLDS_H
#define ICAI_FOLDS_H

#include "stages/components.h"

typedef ica_model *(*icai_global_fit_fn)(icai_call *call, icai_column_stats *stats);
typedef ica_model *(*icai_local_fit_fn)(icai_call *call, icai_column_stats *stats,
                                        int64_t clusters);

/* Fails unless the rows are enough for the folds that the option asks for. */
void icai_check_folds(icai_call *call, const icai_column_stats *stats, int64_t clusters);

/* Stores the held-out R squared, if there are folds. Each is fitted afresh; without a `local` fit,
 * the draft is the global model itself. */
void icai_cross_validate(icai_call *call, const icai_column_stats *stats, ica_model *draft,
                         icai_global_fit_fn global, icai_local_fit_fn local);

#endif
