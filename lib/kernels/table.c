/* The one kernel source. The build compiles it for each instruction set and precision, and supplies
 * ICAI_BITS and the table's name. */
#include "kernels/contrasts.h"
#include "kernels/densities.h"
#include "kernels/products.h"
#include "kernels/statistics.h"

#if ICAI_BITS == 64
#include "kernels/jacobi.h"
#include "kernels/memberships.h"
#include "kernels/transfer.h"
#endif

const icai_kernels ICAI_KERNEL_TABLE = {
    .size = sizeof(real),
    .combine = combine,
    .combine_more = combine_more,
    .cross = cross,
    .gram = gram,
    .center = center,
    .center_rows = center_rows,
    .contrast = contrast,
    .density_costs = density_costs,
    .density_scores = density_scores,
#if ICAI_BITS == 64
    .load = load,
    .store = store,
    .map_rows = map_rows,
    .patch = patch,
    .fill = fill,
    .total = total,
    .roots = roots,
    .powers = powers,
    .squares = squares,
    .plane_sums = plane_sums,
    .turn_plane = turn_plane,
    .memberships = memberships,
    .log_mixture = log_mixture,
    .weigh = weigh,
#endif
};
