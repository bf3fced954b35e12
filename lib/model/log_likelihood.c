/* Each row's log density under a model from AMICA. */
#include "core/run.h"
#include "core/view.h"
#include "model/affine.h"

#include <math.h>

typedef struct request {
    const ica_model *model;
    const ica_matrix *x;
    const ica_matrix *y;
    const ica_matrix *out;
} request;

static icai_quadric cost_in(icai_call *call, const ica_model *model, const icai_cluster *cluster)
{
    icai_affine map = icai_source_map(call, model, cluster);
    return (icai_quadric){map.center, .factors = map.matrix,
                          .bias = -log(*cluster->share.values) - *cluster->log_determinant.values,
                          .terms = icai_terms_of(call, cluster->densities)};
}

static void score_rows(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const ica_model *model = asked->model;
    icai_require(call, icai_check_cluster(call->ctx, model, 0));
    if (!model->log_likelihood.values)
        icai_fail(call, ICA_ERR_ARGUMENT,
                  "this model has no likelihood: only amica fits one, on a base with one cluster");
    icai_rows rows = icai_rows_to_apply(call, model, "x", asked->x, model->variables, asked->y,
                                        model->kind == ICAI_RESIDUAL);
    icai_require(call, icai_check_output(call->ctx, "log_likelihoods", asked->out, rows.count, 1));
    icai_quadric *costs = ICAI_NEW(call, icai_quadric, model->cluster_count);
    for (int64_t c = 0; c < model->cluster_count; c++)
        costs[c] = cost_in(call, model, &model->clusters[c]);
    icai_rule rule = {model->cluster_count, costs,
                      .scale = icai_filled(call, 1, icai_width(&rows), 1)};
    icai_write_log_mixture(call, &rows, &rule, *asked->out);
}

ica_status ica_log_likelihood(ica_ctx *ctx, const ica_model *model, const ica_matrix *x,
                              const ica_matrix *y, const ica_matrix *log_likelihoods)
{
    return icai_run(ctx, "log_likelihood", ICAI_LOCAL, score_rows,
                    &(request){model, x, y, log_likelihoods});
}
