#include "data/stages.h"

static const cli_stage stages[] = {
    {"whiten", "whitening", .project = ica_whiten},
    {"rpca", "regression-PCA", .project = ica_rpca, .needs_criteria = true},
    {"fcv", "fuzzy c-varieties", .project = ica_fcv, .can_cluster = true},
    {"local_rpca", "fuzzy local regression-PCA", .project = ica_local_rpca, .needs_criteria = true,
     .can_cluster = true},
    {"residual_pca", "PCA uncorrelated with the criteria", .project = ica_residual_pca,
     .needs_criteria = true, .can_cluster = true},
    {"fastica", "Fast ICA", .rotate = ica_fastica},
    {"infomax", "Infomax", .rotate = ica_infomax},
    {"nonlinear_pca", "nonlinear PCA", .rotate = ica_nonlinear_pca},
};

const cli_stage *find_stage(const char *name)
{
    g_autofree char *key = g_strdelimit(g_strdup(name), "-", '_');
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (g_ascii_strcasecmp(key, stages[i].name) == 0)
            return &stages[i];
    return nullptr;
}

const char *stage_title(const char *name)
{
    const cli_stage *stage = find_stage(name);
    return stage ? stage->title : name;
}
