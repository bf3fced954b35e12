#include "model/predict.h"

#include "core/run.h"
#include "core/view.h"

void icai_pursuit_basis(icai_mat range, int64_t degree, int64_t rows, double *basis)
{
    int64_t components = range.cols;
    for (int64_t j = 0; j < rows; j++)
        basis[j] = 1;
    for (int64_t power = 2; power <= degree; power++)
        for (int64_t n = 0; n < components; n++) {
            const double *source = ICAI_COLUMN(basis, 1 + n);
            double *out = ICAI_COLUMN(basis, 1 + (power - 1) * components + n);
            const double *lower = ICAI_COLUMN(out, -components);
            double least = ICAI_AT(range, 0, n), most = ICAI_AT(range, 1, n);
            for (int64_t j = 0; j < rows; j++) {
                double clipped = source[j] < least ? least : source[j] > most ? most : source[j];
                out[j] = clipped * (power == 2 ? clipped : lower[j]);
            }
        }
}

/* The clusters from `first` on, blended by the gate; without one, that cluster alone. */
typedef struct predictor {
    const ica_model *model;
    const icai_cluster *first;
    const icai_rule *gate;
    icai_mat x_scale;
    const ica_matrix *out; /* or else the errors are summed, after scaling by: */
    icai_mat scale;
} predictor;

static int64_t cluster_scratch(const ica_model *model)
{
    int64_t basis = 0;
    for (int64_t c = 0; c < model->cluster_count; c++)
        basis = icai_max(basis, model->clusters[c].pursuit_coefficients.cols);
    return icai_projection_scratch(model->variables) + basis;
}

static void predict_in_cluster(const predictor *job, const icai_cluster *cluster,
                               const icai_tile *tile, double *scratch, double *out)
{
    int64_t variables = cluster->center.cols, criteria = cluster->scaled_coefficients.rows;
    if (!icai_has_pursuit(job->model, cluster)) {
        icai_affine line = {cluster->scaled_coefficients,
                            icai_col_range(cluster->regression_center, 0, variables), job->x_scale,
                            icai_col_range(cluster->regression_center, variables, criteria)};
        icai_apply_affine(&line, tile, scratch, out);
        return;
    }
    double *basis = ICAI_COLUMN(scratch, icai_projection_scratch(variables));
    icai_apply_affine(&(icai_affine){cluster->unmixing, .center = cluster->center}, tile, scratch,
                      ICAI_COLUMN(basis, 1));
    icai_pursuit_basis(cluster->pursuit_range,
                       (cluster->pursuit_coefficients.cols - 1) / cluster->unmixing.rows,
                       tile->rows, basis);
    icai_mat coefficients = cluster->pursuit_coefficients;
    tile->kernels->combine(coefficients.values, coefficients.rows, coefficients.cols, basis,
                           tile->rows, out, tile->ahead);
}

/* Leaves the predictions at the start of the tile's scratch. */
static void blend_predictions(const predictor *job, const icai_tile *tile)
{
    int64_t criteria = job->model->criteria;
    double *blend = tile->scratch, *own = ICAI_COLUMN(blend, criteria),
           *rest = ICAI_COLUMN(own, criteria);
    if (!job->gate) {
        predict_in_cluster(job, job->first, tile, rest, blend);
        return;
    }
    const double *memberships =
        icai_memberships_of(job->gate, tile, ICAI_COLUMN(rest, cluster_scratch(job->model)))
            .memberships;
    for (int64_t c = 0; c < job->gate->clusters; c++) {
        predict_in_cluster(job, job->first + c, tile, rest, own);
        const double *u = ICAI_COLUMN(memberships, c);
        for (int64_t k = 0; k < criteria; k++) {
            double *sum = ICAI_COLUMN(blend, k);
            const double *term = ICAI_COLUMN(own, k);
            for (int64_t j = 0; j < tile->rows; j++)
                sum[j] = (c > 0 ? sum[j] : 0) + u[j] * term[j];
        }
    }
}

static bool predict_tile(const void *shared, const icai_tile *tile)
{
    const predictor *job = shared;
    blend_predictions(job, tile);
    if (job->out)
        return tile->kernels->store(tile->scratch, job->out, tile->first, tile->count);
    int64_t variables = job->model->variables, criteria = job->model->criteria;
    for (int64_t k = 0; k < criteria; k++) {
        const double *y = icai_panel_at(tile, variables + k, variables + k + 1).values;
        double *error = ICAI_COLUMN(tile->scratch, k);
        for (int64_t j = 0; j < tile->rows; j++)
            error[j] = tile->weights[j] > 0 ? error[j] - y[j] : 0;
    }
    tile->sums[0] += tile->kernels->total(tile->weights, tile->rows);
    tile->kernels->powers(tile->scratch, criteria, (icai_frame){nullptr, job->scale.values},
                          tile->weights, tile->rows, false, (icai_power_sums *)(tile->sums + 1));
    return true;
}

static double *run_predictor(icai_call *call, icai_rows *rows, predictor *job)
{
    const ica_model *model = job->model;
    job->x_scale = icai_model_scale(call, model, 0, model->variables);
    int64_t each = cluster_scratch(model), clusters = job->gate ? job->gate->clusters : 1;
    icai_pass pass = {predict_tile,
                      job,
                      .sums = job->out ? 0 : 1 + ICAI_POWERS * model->criteria,
                      .scratch = 2 * model->criteria + each + icai_rule_scratch(job->gate),
                      .work = icai_rule_work(job->gate) +
                              4 * clusters * (model->variables + each) * model->criteria,
                      .access = icai_rule_access(job->gate)};
    return icai_run_pass(call, rows, &pass);
}

icai_mat icai_prediction_errors(icai_call *call, const ica_model *model, icai_rows *rows,
                                icai_mat scale)
{
    predictor job = {model, model->clusters, icai_rule_of(call, model, false), .scale = scale};
    const double *sums = run_predictor(call, rows, &job);
    icai_mat errors = icai_zeros(call, 1, model->criteria);
    for (int64_t k = 0; k < model->criteria; k++)
        errors.values[k] = ((const icai_power_sums *)(sums + 1))[k].second / sums[0];
    return errors;
}

typedef struct request {
    const ica_model *model;
    int64_t cluster;
    bool blended;
    const ica_matrix *x;
    const ica_matrix *out;
} request;

static void predict(icai_call *call, void *arguments)
{
    const request *asked = arguments;
    const ica_model *model = asked->model;
    icai_require(call, icai_check_cluster(call->ctx, model, asked->cluster));
    if (!icai_predicts(model))
        icai_fail(call, ICA_ERR_ARGUMENT,
                  "a model from %s cannot predict: only rpca and local_rpca fit the criteria",
                  model->projection);
    icai_rows rows =
        icai_rows_to_apply(call, model, "x", asked->x, model->variables, nullptr, false);
    icai_require(
        call, icai_check_output(call->ctx, "predictions", asked->out, rows.count, model->criteria));
    predictor job = {model, &model->clusters[asked->cluster],
                     asked->blended ? icai_rule_of(call, model, false) : nullptr,
                     .out = asked->out};
    run_predictor(call, &rows, &job);
}

ica_status ica_predict(ica_ctx *ctx, const ica_model *model, const ica_matrix *x,
                       const ica_matrix *predictions)
{
    return icai_run(ctx, "predict", ICAI_LOCAL, predict,
                    &(request){model, 0, true, x, predictions});
}

ica_status ica_predict_cluster(ica_ctx *ctx, const ica_model *model, int64_t cluster,
                               const ica_matrix *x, const ica_matrix *predictions)
{
    return icai_run(ctx, "predict_cluster", ICAI_LOCAL, predict,
                    &(request){model, cluster, false, x, predictions});
}
