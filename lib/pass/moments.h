/* Weighted means and covariances, of all the rows or of each cluster's. */
#ifndef ICAI_MOMENTS_H
#define ICAI_MOMENTS_H

#include "pass/gate_sums.h"
#include "pass/implicit.h"
#include "pass/rule.h"

/* The mean is in the caller's units. The rest describe r = (row - mean) scale, for the `scale`
 * that they were measured with, so that no square can overflow. */
typedef struct icai_moments {
    double share; /* of all the weight, in the fit */
    double size;  /* the same by plain memberships; it differs only with a fuzzifier */
    icai_mat mean;
    icai_mat variances;
    icai_mat covariance;     /* absent if only the variances were asked for, or there is a root */
    icai_mat root;           /* for wide data: root' root is the covariance, and is never formed */
    icai_implicit *implicit; /* in place of both, if only a few products are wanted */
} icai_moments;

/* A square matrix of this side takes 2 GB, and a fit holds several. */
constexpr int64_t ICAI_LARGEST_SQUARE = 16384;

/* Fails if a matrix with this many of the columns on each side would be too large. */
void icai_require_square(icai_call *call, int64_t side);

/* map times the covariance: how each of map's outputs varies with each column. */
icai_mat icai_covariance_with(icai_call *call, const icai_moments *moments, icai_mat map);

/* The variance of each of map's outputs. It takes every column. */
icai_mat icai_variances_of(icai_call *call, const icai_moments *moments, icai_mat map);

/* The same moments for r times `factors`. They may not be implicit. */
icai_moments icai_rescaled(icai_call *call, const icai_moments *moments, icai_mat factors);

/* The two halves of measuring moments, for passes that gather other sums too. A tile needs
 * width + 1 columns of scratch. */
int64_t icai_moment_sums(int64_t width, bool covariance);
void icai_add_moments(const icai_tile *tile, const double *values, int64_t width, icai_frame frame,
                      const double *weights, bool covariance, double *scratch, double *sums);
icai_moments icai_moments_from(icai_call *call, const double *sums, icai_mat center, icai_mat scale,
                               bool covariance, double whole_weight);

/* Memberships: those of a rule, those given for this rank's rows, or given + step_length (rule -
 * given).
 */
typedef struct icai_partition {
    const icai_rule *rule;
    icai_mat given;
    double step_length;
    icai_mat record; /* if present, it receives them; it may be `given` */
    icai_mat gate;   /* if present, a gate to measure beside them, in the frame of the spec */
} icai_partition;

typedef struct icai_clusters {
    int64_t count;
    icai_moments *moments;
    double entropy; /* the weighted mean over the rows of the sum of u log u */
    icai_gate_stats gate;
    double rows; /* that the moments stand for; the caller sets it */
} icai_clusters;

/* What to measure. Sums are taken about the rule's centres, or without one about `center`. */
typedef struct icai_moment_spec {
    icai_mat center;
    icai_mat scale;
    double fuzzifier;
    bool covariance;
} icai_moment_spec;

icai_clusters icai_measure_clusters(icai_call *call, icai_rows *rows, const icai_moment_spec *spec,
                                    const icai_partition *partition);

#endif
