/* The reasons not to trust a fit. */
#ifndef ICAI_FLAGS_H
#define ICAI_FLAGS_H

#include "model/model.h"

static inline uint32_t icai_flags(const icai_cluster *cluster)
{
    return cluster->flags.values ? (uint32_t)cluster->flags.values[0] : 0;
}

void icai_flag(icai_call *call, icai_cluster *cluster, uint32_t flags);
void icai_flag_all(icai_call *call, ica_model *draft, uint32_t flags);

#endif
