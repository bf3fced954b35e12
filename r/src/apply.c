/* Applying a model. The library writes each result straight into R's matrix. */
#include "jobs.h"

/* R counts from 1, and has checked the range. */
static int64_t cluster_of(const r_call *call)
{
    return (int64_t)Rf_asInteger(field(call->request, "cluster")) - 1;
}

/* Protects the matrix until finish(). */
static SEXP begin(int64_t rows, int64_t cols, ica_matrix *out)
{
    SEXP result = PROTECT(r_matrix(rows, cols));
    *out = view_of(result);
    return result;
}

static SEXP finish(r_call *call, ica_status status, SEXP result)
{
    check(call, status);
    UNPROTECT(1);
    return result;
}

SEXP job_sources(r_call *call)
{
    int64_t cluster = cluster_of(call);
    ica_matrix out;
    SEXP result = begin(call->x->rows, ica_model_components(call->model, cluster), &out);
    ica_status status = ica_transform(call->ctx, call->model, cluster, call->x, call->y, &out);
    return finish(call, status, result);
}

/* R's own arithmetic would first repeat the centre into a matrix, in small pages. */
SEXP job_centered(r_call *call)
{
    const double *center = REAL_RO(field(call->request, "center")), *x = call->x->data;
    SEXP result = r_matrix(call->x->rows, call->x->cols);
    double *centered = REAL(result);
    for (int64_t col = 0, i = 0; col < call->x->cols; col++)
        for (int64_t end = i + call->x->rows; i < end; i++)
            centered[i] = x[i] - center[col];
    return result;
}

SEXP job_rebuild(r_call *call)
{
    ica_matrix out;
    SEXP result = begin(call->x->rows, ica_model_variables(call->model), &out);
    ica_status status =
        ica_inverse_transform(call->ctx, call->model, cluster_of(call), call->x, call->y, &out);
    return finish(call, status, result);
}

SEXP job_remove(r_call *call)
{
    SEXP given = field(call->request, "components");
    R_xlen_t count = Rf_xlength(given);
    int64_t *components = (int64_t *)R_alloc(count, sizeof *components);
    for (R_xlen_t i = 0; i < count; i++)
        components[i] = (int64_t)INTEGER_ELT(given, i) - 1;
    ica_matrix out;
    SEXP result = begin(call->x->rows, call->x->cols, &out);
    ica_status status = ica_remove_components(call->ctx, call->model, cluster_of(call), components,
                                              count, call->x, call->y, &out);
    return finish(call, status, result);
}

SEXP job_response(r_call *call)
{
    ica_matrix out;
    SEXP result = begin(call->x->rows, ica_model_criteria(call->model), &out);
    ica_status status =
        Rf_isNull(field(call->request, "cluster"))
            ? ica_predict(call->ctx, call->model, call->x, &out)
            : ica_predict_cluster(call->ctx, call->model, cluster_of(call), call->x, &out);
    return finish(call, status, result);
}

SEXP job_memberships(r_call *call)
{
    ica_matrix out;
    SEXP result = begin(call->x->rows, ica_model_clusters(call->model), &out);
    return finish(call, ica_memberships(call->ctx, call->model, call->x, call->y, &out), result);
}

SEXP job_likelihood(r_call *call)
{
    ica_matrix out;
    SEXP result = begin(call->x->rows, 1, &out);
    return finish(call, ica_log_likelihood(call->ctx, call->model, call->x, call->y, &out), result);
}

SEXP job_information(r_call *call)
{
    double nats;
    check(call, ica_mutual_information_reduction(call->ctx, call->model, cluster_of(call),
                                                 data_of(call), &nats));
    return Rf_ScalarReal(nats);
}

/* NA marks a column that is constant in the cluster. */
SEXP job_correlations(r_call *call)
{
    int64_t cluster = cluster_of(call), columns = call->x->cols + (call->y ? call->y->cols : 0);
    double *is_constant = (double *)R_alloc(columns, sizeof *is_constant);
    ica_matrix out, constant = ica_cols_f64(is_constant, columns, 1);
    SEXP result = begin(columns, ica_model_components(call->model, cluster), &out);
    check(call, ica_correlations(call->ctx, call->model, cluster, data_of(call), &out, &constant));
    for (R_xlen_t i = 0; i < XLENGTH(result); i++)
        if (is_constant[i % columns] != 0)
            REAL(result)[i] = NA_REAL;
    return finish(call, ICA_OK, result);
}
