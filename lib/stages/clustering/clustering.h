/* The loop that every clustering shares: fit each cluster from its moments, let the fits share out
 * the rows, and measure the moments again. Each round is one pass, and no membership is stored. */
#ifndef ICAI_CLUSTERING_H
#define ICAI_CLUSTERING_H

#include "stages/components.h"

typedef struct icai_verdict {
    double objective;
    double fuzziness;
    icai_quadric *costs; /* one for each cluster: the next memberships */
} icai_verdict;

/* A stage puts this first in a struct of its own. It works in the draft's units. */
typedef struct icai_clusterer icai_clusterer;
struct icai_clusterer {
    icai_verdict (*fit)(icai_call *call, const icai_clusterer *self, const icai_clusters *clusters);

    /* How badly a fit to these moments explains a row: for choosing seeds. */
    icai_quadric (*misfit)(icai_call *call, const icai_clusterer *self,
                           const icai_moments *moments);

    void (*store)(icai_call *call, const icai_clusterer *self, const icai_local *local,
                  icai_cluster *cluster);

    icai_survey *survey;
    ica_model *draft;
    icai_gauge gauge;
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

/* Sets the survey, a new draft, and the gauge. */
void icai_begin_clustering(icai_call *call, icai_clusterer *self, icai_survey *survey,
                           int64_t clusters, bool covariance);

/* What the option or the given start asks for. */
int64_t icai_clusters_wanted(const icai_call *call, int64_t automatic);

/* Runs the starts, finishes the best on all the rows, and fills in the draft. */
ica_model *icai_cluster_rows(icai_call *call, const icai_clusterer *self);

/* The whole of a public clustering function. */
ica_status icai_make_clustering(ica_ctx *ctx, const char *name, icai_draft_fn draft,
                                const ica_data *data, ica_model **out);

#endif
