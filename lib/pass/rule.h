/* Membership rules. In every clustering here, a row's cost in a cluster is a quadratic form
 * in the row's offset from its centre, so one rule and one set of kernels serve them all. */
#ifndef ICAI_RULE_H
#define ICAI_RULE_H

#include "pass/density.h"
#include "pass/pass.h"

/* With r = (row - center) scale, the cost is bias + sum weights_i r_i^2 + sum signs_k (f_k r)^2 +
 * slopes r, where the f_k are the rows of `factors`. Absent weights and slopes are 0, and absent
 * signs 1. */
typedef struct icai_quadric {
    icai_mat center;
    icai_mat weights;
    icai_mat factors;
    icai_mat signs;
    double bias;
    icai_mat slopes;
    const icai_term *terms; /* if present, minus each f_k r's log density replaces its square */
} icai_quadric;

/* It reads as many of a tile's leading columns as `scale` has. All matrices are without gaps. */
typedef struct icai_rule {
    int64_t clusters;
    const icai_quadric *costs;
    icai_mat scale;
    double fuzzifier; /* above 1, or 0 for memberships that go as exp(-cost) */
} icai_rule;

/* Columns of scratch, and operations a row, that the next two need; 0 for NULL. */
int64_t icai_rule_scratch(const icai_rule *rule);
int64_t icai_rule_work(const icai_rule *rule);

/* How the rule reads a tile, if there is one. */
icai_access icai_rule_access(const icai_rule *rule);

/* A tile's memberships: one column for each cluster, in `scratch`. */
typedef struct icai_memberships {
    double *memberships;
    double *weights; /* of the rows in each cluster's fit */
    double entropy;  /* the weighted sum of u log u */
} icai_memberships;

icai_memberships icai_memberships_of(const icai_rule *rule, const icai_tile *tile, double *scratch);

/* One cluster's part of some rows. Without a rule it has them all. */
typedef struct icai_part {
    icai_rows *rows;
    const icai_rule *rule;
    int64_t cluster;
} icai_part;

const double *icai_part_weights(const icai_part *part, const icai_tile *tile, double *scratch);

/* Writes this rank's rows by the clusters. Without a rule, it writes the rows' weights. */
void icai_write_memberships(icai_call *call, icai_rows *rows, const icai_rule *rule,
                            ica_matrix out);

/* Writes the log of the sum over the clusters of exp(-cost), for this rank's rows. */
void icai_write_log_mixture(icai_call *call, icai_rows *rows, const icai_rule *rule,
                            ica_matrix out);

/* Every rank's rows by the clusters. */
icai_mat icai_tabulate_costs(icai_call *call, icai_rows *sample, const icai_rule *rule);
icai_mat icai_tabulate_memberships(icai_call *call, icai_rows *sample, const icai_rule *rule);

#endif
