/* What a clustering objective supplies to the loop that they all share. */
#ifndef ICAI_CLUSTERER_H
#define ICAI_CLUSTERER_H

#include "stages/components.h"

typedef struct icai_cluster_fit {
    double objective;
    double fuzziness;
    icai_quadric *costs; /* one for each cluster: the next memberships */
} icai_cluster_fit;

/* A stage puts this first in a struct of its own. It works in the draft's units. */
typedef struct icai_clusterer icai_clusterer;
struct icai_clusterer {
    icai_cluster_fit (*fit)(icai_call *call, const icai_clusterer *self,
                            const icai_clusters *clusters);

    /* How badly a fit to these moments explains a row: for choosing seeds. */
    icai_quadric (*misfit)(icai_call *call, const icai_clusterer *self,
                           const icai_moments *moments);

    void (*store)(icai_call *call, const icai_clusterer *self, const icai_local *local,
                  icai_cluster *cluster);

    icai_column_stats *stats;
    ica_model *draft;
    icai_moment_spec spec;
    int64_t least_rows;     /* that a cluster's fit needs */
    int64_t seed_columns;   /* in which a seed's neighbours are sought */
    bool random_starts_too; /* alternately with local ones */
    bool may_rise;          /* the plain iteration can raise the objective, and may need damping */

    /* The objective in the caller's units is factor * objective + offset. */
    double factor;
    double offset;
    double fuzziness_factor;

    /* The negative log-likelihood of a row is about bic_factor times that; 0 if it is not. */
    double bic_factor;
    double parameters; /* of one cluster */
};

#endif
