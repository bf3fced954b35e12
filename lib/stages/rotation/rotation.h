/* What every rotation does around its solver. */
#ifndef ICAI_ROTATION_H
#define ICAI_ROTATION_H

#include "stages/components.h"
#include "stages/rotation/solver.h"

/* The whole of a public rotation function. */
ica_status icai_make_rotation(ica_ctx *ctx, const char *name,
                              icai_method (*choose)(const icai_options *), const ica_data *data,
                              const ica_model *base, ica_model **out);

struct icai_rotating;

/* For a rotation whose method only gives it a start. `run` goes on from each cluster's solution,
 * and stores the result. It may replace a draft's only cluster by several. */
typedef struct icai_refinement {
    void (*run)(icai_call *call, const struct icai_rotating *job, const icai_local *local,
                icai_signal signal, icai_solution start);
    double share; /* of the call's progress */
} icai_refinement;

ica_status icai_make_refined_rotation(ica_ctx *ctx, const char *name,
                                      icai_method (*choose)(const icai_options *),
                                      icai_refinement refinement, const ica_data *data,
                                      const ica_model *base, ica_model **out);

/* The caller's own start, or that of an imported base; absent if there is none. */
icai_mat icai_given_start(icai_call *call, const ica_model *base, int64_t components);

/* The rest are its steps, for a rotation that does more between them. */

typedef struct icai_rotating {
    icai_method method;
    icai_column_stats *stats;
    ica_model *draft;
    const ica_model *base; /* NULL if the draft is whitened here, on these very moments */
    icai_refinement refinement;
} icai_rotating;

/* Takes the columns' statistics, and drafts the base or copies it. */
icai_rotating icai_begin_rotation(icai_call *call, icai_method method, const ica_data *data,
                                  const ica_model *base);

/* A cluster's components, made white. The cluster forgets any earlier rotation. */
icai_signal icai_signal_to_rotate(icai_call *call, const icai_rotating *job,
                                  const icai_local *local, icai_cluster *cluster);

/* A cluster with too few rows is only described, not rotated. */
icai_solution icai_solve_cluster(icai_call *call, const icai_rotating *job,
                                 const icai_cluster *cluster, icai_signal signal);

icai_arrangement icai_store_rotation(icai_call *call, const icai_rotating *job,
                                     const icai_local *local, icai_mat whitener,
                                     const icai_solution *solution, icai_cluster *cluster);

/* After all the clusters are stored: whether the outputs have shown faulty rows that the columns
 * hid. If so the job has new statistics without them and a new draft, to be rotated again. */
bool icai_restart_without_faults(icai_call *call, icai_rotating *job);

/* Completes the draft, and returns it. */
ica_model *icai_end_rotation(icai_call *call, const icai_rotating *job);

#endif
