/* Stretches in which every column stands still, as when an amplifier drops out or holds its last
 * value. They need not be far from the other rows to tie the sources together. */
#ifndef ICAI_DROPOUTS_H
#define ICAI_DROPOUTS_H

#include "stages/components.h"

/* The rows of such stretches, if they matter and the fitted sources do not explain them. */
icai_outsiders icai_find_dropouts(icai_call *call, const icai_cluster *fitted,
                                  const icai_column_stats *stats);

#endif
