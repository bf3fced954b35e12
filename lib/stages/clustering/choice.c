#include "stages/clustering/choice.h"

#include <math.h>

/* The choice ends after this many numbers in a row that are no better, since the evidence can dip
 * at one that parts the rows badly. */
enum { MOST_MISSES = 2 };

/* Each number is a whole fit, so trying this many takes some 500 times one cluster's work. */
enum { MOST_CHOSEN = 32 };

typedef struct candidate {
    double clusters;
    double evidence;
    double flags;
} candidate;

int64_t icai_clusters_wanted(const icai_call *call, int64_t automatic)
{
    const ica_matrix *start = &call->options->initial_memberships.matrix;
    return icai_int_or(&call->options->clusters,
                       start->data ? icai_min(start->cols, ICAI_MOST_CLUSTERS) : automatic);
}

/* The evidence replaces the varieties' own test against one cluster, but not a regression's, which
 * also asks that the clusters predict. */
static uint32_t flags_of(const ica_model *draft)
{
    return ica_model_flags(draft) & ~(icai_predicts(draft) ? 0U : ICA_FLAG_ONE_CLUSTER_FITS);
}

/* Every number starts from the same random state, so only the winner need be fitted again, and it
 * is the model that asking for that number gives. */
static ica_model *choose(icai_call *call, icai_column_stats *stats, icai_local_fit_fn fit)
{
    constexpr uint32_t UNFIT =
        ICA_FLAG_DEGENERATE_CLUSTER | ICA_FLAG_MERGED_CLUSTERS | ICA_FLAG_ONE_CLUSTER_FITS;
    candidate *tried = ICAI_NEW(call, candidate, MOST_CHOSEN);
    icai_random random = call->random;
    int64_t count = 0, best = 0;
    for (;
         count < icai_min(MOST_CHOSEN, icai_max(1, stats->used / 2)) && count <= best + MOST_MISSES;
         count++) {
        icai_mark mark = icai_here(call);
        const ica_model *draft = fit(call, stats, count + 1);
        tried[count] = (candidate){(double)(count + 1), *draft->evidence.values, flags_of(draft)};
        if (!(flags_of(draft) & UNFIT) && tried[count].evidence > tried[best].evidence)
            best = count;
        call->random = random;
        icai_rewind(call, mark);
    }
    ica_model *draft = fit(call, stats, best + 1);
    for (int64_t c = 0; c < draft->cluster_count; c++)
        draft->clusters[c].flags =
            icai_scalar(call, icai_flags(&draft->clusters[c]) & flags_of(draft));
    draft->candidates = icai_mat_over(&tried->clusters, count, sizeof(candidate) / sizeof(double));
    return draft;
}

ica_model *icai_draft_clusters(icai_call *call, icai_column_stats *stats, icai_local_fit_fn fit,
                               int64_t automatic)
{
    if (!icai_is(&call->options->clusters, "choose"))
        return fit(call, stats, icai_clusters_wanted(call, automatic));
    if (call->options->initial_memberships.matrix.data)
        icai_fail(call, ICA_ERR_OPTION,
                  "initial_memberships fixes the number of clusters, so option clusters cannot be "
                  "choose");
    return choose(call, stats, fit);
}
