/* A model's test for the rows that it left out. */
#ifndef ICAI_OUTLIERS_H
#define ICAI_OUTLIERS_H

#include "model/model.h"

/* NULL if it left out none. */
const icai_fence *icai_fence_of(icai_call *call, const ica_model *model);

#endif
