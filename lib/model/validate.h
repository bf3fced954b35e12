/* What the rest of the library may assume of any model, whether fitted or loaded. */
#ifndef ICAI_VALIDATE_H
#define ICAI_VALIDATE_H

#include "model/model.h"

/* Why a model is not whole and consistent, or NULL; `*array` is then the one at fault. */
const char *icai_validate(const ica_model *model, const char **array);

#endif
