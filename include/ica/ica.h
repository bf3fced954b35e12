/**
 * libica: independent component analysis, global and local, with or without external criteria.
 *
 * Every model is one or more local affine maps and a rule for memberships. A projection stage makes
 * a model; a rotation stage takes one and returns another whose components are independent inside
 * each cluster. One set of functions applies, inspects and saves them all.
 *
 * Throughout: rows are samples, indices start at 0, and inputs are never written. A function that
 * returns an ica_status leaves its explanation in ica_ctx_message(), and on failure sets the handle
 * that it would have made to NULL. The library never prints, exits or aborts.
 */
#ifndef ICA_ICA_H
#define ICA_ICA_H

#include "ica/apply.h"
#include "ica/base.h"
#include "ica/context.h"
#include "ica/data.h"
#include "ica/model.h"
#include "ica/stages.h"

#endif
