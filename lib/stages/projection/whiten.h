/* Whitening, which is also how a rotation begins when it has no base. */
#ifndef ICAI_WHITEN_H
#define ICAI_WHITEN_H

#include "stages/components.h"

ica_model *icai_draft_whitening(icai_call *call, icai_column_stats *stats);

#endif
