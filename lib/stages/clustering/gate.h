/* The logistic gate, which gives memberships from x alone. It acts on standardized x. */
#ifndef ICAI_GATE_H
#define ICAI_GATE_H

#include "stages/clustering/sample.h"

/* How far a cluster's mean lies from that of all the rows, in their deviations. */
static inline icai_mat icai_offset_of(icai_call *call, const icai_column_stats *stats,
                                      const icai_moments *moments)
{
    return icai_scale_rows_cols(call, ICAI_NONE,
                                icai_plus(call, moments->mean, -1, stats->standardized.mean),
                                stats->scale);
}

typedef struct icai_gate_step {
    icai_mat v;      /* the next gate */
    double gain;     /* in log posterior that the step promises */
    double evidence; /* of the present gate: its log likelihood, less what its slopes cost */
    double freedom;  /* their effective number */
} icai_gate_step;

/* A Newton step from the gate that was measured with the clusters. If none was, a first guess from
 * their moments, which are standardized. */
icai_gate_step icai_step_gate(icai_call *call, const icai_column_stats *stats,
                              const icai_clusters *clusters);

/* Fits a gate to a rule's memberships, whose standardized moments are in `clusters`, and leaves it
 * measured there. */
void icai_fit_gate(icai_call *call, icai_column_stats *stats, icai_start_sample *sample,
                   const icai_rule *rule, icai_clusters *clusters);

#endif
