#include "model/flags.h"

static const struct flag {
    ica_flag bit;
    const char *name;
    const char *text;
    const char *rows, *columns, *components; /* the arrays that say which it concerns */
} table[] = {
    {ICA_FLAG_NOT_CONVERGED, "not_converged",
     "The fit stopped before it reached its tolerance; allow it more iterations, or ask for fewer "
     "components.",
     .components = "unsettled"},
    {ICA_FLAG_FEWER_COMPONENTS, "fewer_components",
     .text = "The data supports fewer components than were asked for."},
    {ICA_FLAG_FEW_ROWS, "few_rows",
     .text = "There are too few rows for this many components, so they may only fit noise."},
    {ICA_FLAG_GAUSSIAN, "gaussian",
     "Two or more components are too near to Gaussian noise for this many independent rows, so how "
     "they are split among themselves is unreliable. If the rows are in time order, SOBI can "
     "separate those that differ in their spectra.",
     .components = "gaussian_like"},
    {ICA_FLAG_DOMINANT_ROW, "dominant_row",
     "A few distant rows hold most of the variance in some direction, and were kept; if they are "
     "faults, give them weight 0.",
     .rows = "dominant_rows", .columns = "dominant_columns"},
    {ICA_FLAG_DEGENERATE_CLUSTER, "degenerate_cluster",
     .text = "A cluster has too few rows to fit its model; try fewer clusters."},
    {ICA_FLAG_MERGED_CLUSTERS, "merged_clusters",
     .text = "Two clusters have nearly the same members; try fewer clusters, or less fuzziness."},
    {ICA_FLAG_ONE_CLUSTER_FITS, "one_cluster_fits",
     .text = "These clusters fit or predict no better than one cluster does; use one, or let "
             "clusters=choose decide."},
    {ICA_FLAG_UNSUITED_NONLINEARITY, "unsuited_nonlinearity",
     "The chosen nonlinearity does not suit the tails of some component, so the sources are "
     "probably still mixed.",
     .components = "unsuited"},
    {ICA_FLAG_STARTS_DISAGREE, "starts_disagree",
     .text = "Only one start found these clusters, so another seed may find others; raise "
             "cluster_restarts, or ask for fewer clusters."},
    {ICA_FLAG_OUTLIERS, "outliers",
     "Some rows were left out of the fit as faults, such as fill values, bursts or typing errors; "
     "if they are real, set outliers to keep.",
     .rows = "outlier_rows", .columns = "outlier_columns"},
    {ICA_FLAG_DELAYS, "delays",
     .text = "The components still follow each other at other lags, so the recording seems to have "
             "delays or echoes, as in a room. No unmixing matrix can separate such a mixture; it "
             "takes a convolutive method."},
    {ICA_FLAG_NOTHING_RECURS, "nothing_recurs",
     .text = "Nothing recurs across the runs but what noise would give, so the model has no "
             "components."},
    {ICA_FLAG_SAME_SPECTRA, "same_spectra",
     "Two or more components have spectra that SOBI cannot tell apart, so how they are split among "
     "themselves is arbitrary; try more lags, or Fast ICA if the rows are not in time order.",
     .components = "same_spectrum"},
};

static const struct flag *find(uint32_t flag)
{
    for (const struct flag *entry = table; entry < table + ICAI_LENGTH(table); entry++)
        if (entry->bit == flag)
            return entry;
    return nullptr;
}

const char *ica_flag_name(uint32_t flag)
{
    return find(flag) ? find(flag)->name : nullptr;
}

const char *ica_flag_text(uint32_t flag)
{
    return find(flag) ? find(flag)->text : nullptr;
}

const char *ica_flag_array(uint32_t flag, ica_subject subject)
{
    const struct flag *entry = find(flag);
    return !entry                              ? nullptr
           : subject == ICA_SUBJECT_ROWS       ? entry->rows
           : subject == ICA_SUBJECT_COLUMNS    ? entry->columns
           : subject == ICA_SUBJECT_COMPONENTS ? entry->components
                                               : nullptr;
}

uint32_t ica_model_flags(const ica_model *model)
{
    uint32_t flags = 0;
    for (int64_t c = 0; model && c < model->cluster_count; c++)
        flags |= icai_flags(&model->clusters[c]);
    return flags;
}

void icai_flag(icai_call *call, icai_cluster *cluster, uint32_t flags)
{
    cluster->flags = icai_scalar(call, icai_flags(cluster) | flags);
}

void icai_flag_all(icai_call *call, ica_model *draft, uint32_t flags)
{
    for (int64_t c = 0; c < draft->cluster_count; c++)
        icai_flag(call, &draft->clusters[c], flags);
}
