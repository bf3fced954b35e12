/* libica for R's .Call, which can only call functions that take and return R's own objects.
 * R's matrices are column-major, so ica_cols_f64() views them as they are. */
#define R_NO_REMAP
#include <Rinternals.h>

#include <ica/ica.h>

/* R runs one thread, so one context serves every call; and Rf_error(), which does not return, then
 * leaks nothing. */
static ica_ctx *context(void)
{
    static ica_ctx *ctx;
    if (!ctx && !(ctx = ica_ctx_new()))
        Rf_error("out of memory");
    return ctx;
}

static void check(ica_status status)
{
    if (status != ICA_OK)
        Rf_error("%s", ica_ctx_message(context()));
}

static ica_matrix view(SEXP matrix)
{
    if (!Rf_isReal(matrix) || !Rf_isMatrix(matrix))
        Rf_error("expected a matrix of doubles");
    return ica_cols_f64(REAL(matrix), Rf_nrows(matrix), Rf_ncols(matrix));
}

static void free_model(SEXP handle)
{
    ica_model_free(R_ExternalPtrAddr(handle));
}

SEXP r_fastica(SEXP x, SEXP components)
{
    ica_matrix rows = view(x);
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizer(handle, free_model);
    check(ica_set_int(context(), "components", Rf_asInteger(components)));

    ica_data *data;
    ica_model *model;
    check(ica_data_new(context(), &rows, NULL, NULL, &data));
    ica_status status = ica_fastica(context(), data, NULL, &model);
    ica_data_free(data);
    check(status);
    R_SetExternalPtrAddr(handle, model);

    for (uint32_t flag = 1; flag; flag <<= 1)
        if (ica_model_flags(model) & flag)
            Rf_warning("%s", ica_flag_text(flag));
    UNPROTECT(1);
    return handle;
}

SEXP r_transform(SEXP handle, SEXP x)
{
    const ica_model *model = R_ExternalPtrAddr(handle);
    ica_matrix rows = view(x);
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, Rf_nrows(x), ica_model_components(model, 0)));
    ica_matrix sources = view(result);
    check(ica_transform(context(), model, 0, &rows, NULL, &sources));
    UNPROTECT(1);
    return result;
}
