/* What a clustering objective supplies to the loop that they all share. */
#ifndef ICAI_CLUSTERER_H
#define ICAI_CLUSTERER_H

#include "stages/components.h"

typedef struct icai_cluster_fit {
    double objective;
    double fuzziness;
    icai_quadric *costs;  /* one for each cluster: the next memberships */
    icai_mat gate;        /* the next one, if the objective has one */
    double gate_residual; /* how far the present one is from it */
} icai_cluster_fit;

typedef enum icai_start_kind {
    ICAI_RANDOM_START, /* random memberships, as in the paper */
    ICAI_LOCAL_START,  /* fits to the neighbours of rows that the earlier fits explain badly */
    ICAI_KMEANS_START, /* k-means on the whole row */
    ICAI_X_START,
    ICAI_FITTED_START, /* k-means on the criteria as one regression fits them */
    ICAI_ERROR_START   /* k-means on what it leaves of them */
} icai_start_kind;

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
    int64_t least_rows;            /* that a cluster's fit needs */
    int64_t seed_columns;          /* in which a seed's neighbours are sought */
    const icai_start_kind *starts; /* taken in turn */
    int64_t start_kinds;
    icai_mat global_slopes; /* for the starts that use one regression */
    bool has_gate;          /* the objective includes its gate, and is a likelihood */
    double progress_share;  /* of the call */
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
