/* What a refit takes from the model that it starts from, so that the two can be compared. */
#ifndef ICAI_PREVIOUS_H
#define ICAI_PREVIOUS_H

#include "model/model.h"
#include "pass/moments.h"

/* The previous model's components in a cluster, each as a row of length 1 of its covariances with
 * the outputs of `map`. Absent unless the call is a refit. */
icai_mat icai_previous_components(icai_call *call, int64_t cluster, const icai_moments *moments,
                                  icai_mat scale, icai_mat map);

/* From those: for each output, a rank that sorts it to the place of its match, larger first, and
 * the sign that makes it agree. */
void icai_match_previous(icai_call *call, icai_mat previous, icai_mat ranks, icai_mat signs);

/* The rotation of a base's white components that comes closest to the previous model's. Absent
 * unless the call is a refit, and they span much the same space. */
icai_mat icai_previous_rotation(icai_call *call, int64_t cluster, const icai_cluster *base);

#endif
