#include "model/model.h"

#include <inttypes.h>

const char *const icai_kind_words[] = {"components", "residual", "regression", "pursuit", nullptr};
const char *const icai_rule_words[] = {"none", "quadric", "density", nullptr};
const char *const icai_gate_words[] = {"none", "gaussian", "logistic", nullptr};

static bool has_cluster(const ica_model *model, int64_t cluster)
{
    return model && cluster >= 0 && cluster < model->cluster_count;
}

ica_status icai_check_cluster(ica_ctx *ctx, const ica_model *model, int64_t cluster)
{
    if (!ctx)
        return ICA_ERR_ARGUMENT;
    ctx->message[0] = '\0';
    if (!model)
        return icai_refuse(ctx, ICA_ERR_ARGUMENT, "model is NULL");
    if (!has_cluster(model, cluster))
        return icai_refuse(ctx, ICA_ERR_ARGUMENT,
                           "there is no cluster %" PRId64 ": the model has %" PRId64
                           ", numbered from 0",
                           cluster, model->cluster_count);
    return ICA_OK;
}

int64_t ica_model_variables(const ica_model *model)
{
    return model ? model->variables : -1;
}

int64_t ica_model_criteria(const ica_model *model)
{
    return model ? model->criteria : -1;
}

int64_t ica_model_clusters(const ica_model *model)
{
    return model ? model->cluster_count : -1;
}

int64_t ica_model_components(const ica_model *model, int64_t cluster)
{
    return has_cluster(model, cluster) ? model->clusters[cluster].unmixing.rows : -1;
}

const char *ica_model_projection(const ica_model *model)
{
    return model ? model->projection : "";
}

const char *ica_model_rotation(const ica_model *model)
{
    return model ? model->rotation : "";
}

const char *ica_model_kind(const ica_model *model)
{
    return model ? icai_kind_words[model->kind] : "";
}

const char *ica_model_release(const ica_model *model)
{
    return model ? model->release : "";
}

const ica_setting *ica_model_setting_at(const ica_model *model, int64_t index)
{
    return model && index >= 0 && index < model->setting_count ? &model->settings[index] : nullptr;
}

ica_model *icai_empty_draft(icai_call *call, const char *projection, int64_t variables,
                            int64_t criteria, int64_t clusters)
{
    ica_model *draft = ICAI_NEW(call, ica_model, 1);
    *draft = (ica_model){.variables = variables,
                         .criteria = criteria,
                         .cluster_count = clusters,
                         .clusters = ICAI_NEW(call, icai_cluster, clusters),
                         .projection = projection,
                         .rotation = "",
                         .release = ica_version()};
    return draft;
}

ica_model *icai_redraft(icai_call *call, const ica_model *model)
{
    icai_require(call, icai_check_cluster(call->ctx, model, 0));
    ica_model *draft = ICAI_NEW(call, ica_model, 1);
    *draft = *model;
    draft->clusters = ICAI_NEW(call, icai_cluster, model->cluster_count);
    memcpy(draft->clusters, model->clusters, (size_t)model->cluster_count * sizeof(icai_cluster));
    return draft;
}

const icai_rule *icai_rule_of(icai_call *call, const ica_model *model, bool with_criteria)
{
    if (model->rule == ICAI_ONE_CLUSTER)
        return nullptr;
    bool gate = !with_criteria && model->gate != ICAI_NO_GATE;
    icai_quadric *costs = ICAI_NEW(call, icai_quadric, model->cluster_count);
    for (int64_t c = 0; c < model->cluster_count; c++) {
        const icai_cluster *own = &model->clusters[c];
        costs[c] = gate ? (icai_quadric){own->gate_center, .factors = own->gate_factors,
                                         .slopes = own->gate_slopes, .bias = *own->gate_bias.values}
                        : (icai_quadric){own->rule_center,
                                         own->rule_weights,
                                         own->rule_factors,
                                         own->rule_signs,
                                         *own->rule_bias.values,
                                         own->rule_slopes,
                                         icai_terms_of(call, own->rule_densities)};
    }
    icai_rule *rule = ICAI_NEW(call, icai_rule, 1);
    *rule = (icai_rule){model->cluster_count, costs,
                        icai_reciprocals(call, icai_col_range(model->scale, 0, costs->center.cols)),
                        !gate && model->fuzzifier.values ? *model->fuzzifier.values : 0};
    return rule;
}
