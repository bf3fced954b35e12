#include "model/flags.h"

/* In the order of their bits. */
static const struct flag {
    const char *name;
    const char *text;
} table[] = {
    {"not_converged", "The fit stopped before it reached its tolerance; allow it more iterations, "
                      "or ask for fewer components."},
    {"fewer_components", "The data supports fewer components than were asked for."},
    {"few_rows", "There are too few rows for this many components, so they may only fit noise."},
    {"gaussian", "Two or more components cannot be told from Gaussian noise, so how they are split "
                 "among themselves is arbitrary."},
    {"dominant_row", "One row, or very few, hold most of the variance in some direction; they may "
                     "be outliers or typing errors."},
    {"degenerate_cluster", "A cluster has too few rows to fit its model; try fewer clusters."},
    {"merged_clusters", "Two clusters have nearly the same members; try fewer clusters, or less "
                        "fuzziness."},
    {"one_cluster_fits", "By the BIC, one cluster fits the data as well as these do."},
    {"unsuited_nonlinearity", "The chosen nonlinearity does not suit the tails of some component, "
                              "so the sources are probably still mixed."},
};

static const struct flag *find(uint32_t flag)
{
    for (int64_t bit = 0; bit < ICAI_LENGTH(table); bit++)
        if (flag == 1U << bit)
            return &table[bit];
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
