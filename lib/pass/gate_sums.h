/* What a Newton step of a logistic gate needs from the rows. The gate gives memberships from x
 * alone: g = softmax(V (r, 1)), with r = (x - center) scale. */
#ifndef ICAI_GATE_SUMS_H
#define ICAI_GATE_SUMS_H

#include "pass/rule.h"

/* Weighted means over the rows, beside memberships u. A matrix has a row for each cluster. */
typedef struct icai_gate_stats {
    bool measured;
    icai_mat v;            /* at which they were */
    icai_mat gradient;     /* (u - g) (r, 1) */
    icai_mat curvature;    /* about g (1 - g) (r, 1) (r, 1)', each square laid out in its row */
    double log_likelihood; /* the sum over the clusters of u log g */
} icai_gate_stats;

/* Room for them, and a copy into it. */
icai_gate_stats icai_new_gate_stats(icai_call *call, int64_t clusters, int64_t variables);
void icai_copy_gate_stats(icai_gate_stats *to, const icai_gate_stats *from);

/* The numbers of sums and of scratch columns that a tile needs; 0 if `v` is absent. */
int64_t icai_gate_sums(icai_mat v);
int64_t icai_gate_scratch(icai_mat v);

void icai_add_gate_sums(const icai_tile *tile, icai_mat v, icai_frame frame, const double *u,
                        double *scratch, double *sums);

icai_gate_stats icai_gate_stats_from(icai_call *call, icai_mat v, double *sums, double weight);

/* Memberships that stay fixed while a gate is fitted to them. The first pass keeps them for the
 * rest, if memory allows. */
typedef struct icai_gate_target {
    icai_rows *rows;
    const icai_rule *rule;
    icai_frame frame;
    double *cache;
    bool cached;
} icai_gate_target;

icai_gate_target icai_new_gate_target(icai_call *call, icai_rows *rows, const icai_rule *rule,
                                      icai_frame frame);
icai_gate_stats icai_measure_gate(icai_call *call, icai_gate_target *target, icai_mat v);

#endif
