/* Making, describing and saving models. */
#include "jobs.h"

#include <string.h>

static int64_t count_columns(const ica_model *model)
{
    return ica_model_variables(model) + ica_model_criteria(model);
}

static SEXP bytes_of(r_call *call)
{
    int64_t size;
    check(call, ica_model_save_buffer(call->ctx, call->model, NULL, 0, &size));
    SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, size));
    check(call, ica_model_save_buffer(call->ctx, call->model, RAW(bytes), size, &size));
    UNPROTECT(1);
    return bytes;
}

static SEXP names_of(const ica_model *model)
{
    r_list names = list_begin();
    for (int64_t i = 0; i < count_columns(model) && ica_model_name(model, i); i++)
        list_add(&names, NULL, r_text(ica_model_name(model, i)));
    return list_end(&names);
}

static SEXP settings_of(const ica_model *model)
{
    r_list settings = list_begin();
    const ica_setting *setting;
    for (int64_t i = 0; (setting = ica_model_setting_at(model, i)); i++)
        list_add(&settings, *setting->key ? setting->key : NULL, r_text(setting->value));
    return list_end(&settings);
}

/* Each entry as far as its first zero byte, since only text is of use to R. */
static SEXP metadata_of(const ica_model *model)
{
    r_list metadata = list_begin();
    const char *key;
    for (int64_t i = 0; (key = ica_model_metadata_key(model, i)); i++)
        list_add(&metadata, key, r_text(ica_model_metadata(model, key, NULL)));
    return list_end(&metadata);
}

/* The first cluster's list also has the arrays of the whole model. */
static SEXP arrays_of(r_call *call, int64_t cluster)
{
    r_list arrays = list_begin();
    const ica_array *array;
    for (int64_t i = 0; (array = ica_array_at(i)); i++) {
        int64_t rows, cols;
        check(call, ica_model_shape(call->ctx, call->model, cluster, array->name, &rows, &cols));
        if ((rows == 0 && cols == 0) || (cluster > 0 && !array->per_cluster))
            continue;
        list_add(&arrays, array->name, r_matrix(rows, cols));
        ica_matrix out = view_of(CAR(arrays.tail));
        check(call, ica_model_get(call->ctx, call->model, cluster, array->name, &out));
    }
    return list_end(&arrays);
}

static SEXP describe(r_call *call)
{
    const ica_model *model = call->model;
    r_list about = list_begin();
    list_add(&about, "bytes", bytes_of(call));
    list_add(&about, "projection", r_text(ica_model_projection(model)));
    list_add(&about, "rotation", r_text(ica_model_rotation(model)));
    list_add(&about, "kind", r_text(ica_model_kind(model)));
    list_add(&about, "release", r_text(ica_model_release(model)));
    list_add(&about, "variables", Rf_ScalarInteger((int)ica_model_variables(model)));
    list_add(&about, "criteria", Rf_ScalarInteger((int)ica_model_criteria(model)));
    list_add(&about, "names", names_of(model));
    list_add(&about, "settings", settings_of(model));
    list_add(&about, "metadata", metadata_of(model));

    r_list components = list_begin();
    for (int64_t cluster = 0; cluster < ica_model_clusters(model); cluster++)
        list_add(&components, NULL, Rf_ScalarInteger((int)ica_model_components(model, cluster)));
    list_add(&about, "components", list_end(&components));

    r_list arrays = list_begin();
    for (int64_t cluster = 0; cluster < ica_model_clusters(model); cluster++)
        list_add(&arrays, NULL, arrays_of(call, cluster));
    list_add(&about, "arrays", list_end(&arrays));
    return list_end(&about);
}

static SEXP name_and_describe(r_call *call)
{
    SEXP given = field(call->request, "names");
    R_xlen_t count = Rf_xlength(given);
    if (count > 0) {
        const char **names = (const char **)R_alloc(count, sizeof *names);
        for (R_xlen_t i = 0; i < count; i++)
            names[i] = text_at(given, i);
        adopt(call, ica_model_with_names(call->ctx, call->model, names, count, &call->made));
    }
    return describe(call);
}

SEXP job_fit(r_call *call)
{
    SEXP stages = field(call->request, "stages");
    const ica_data *data = data_of(call);
    for (R_xlen_t i = 0; i < Rf_xlength(stages); i++)
        adopt(call, ica_fit(call->ctx, text_at(stages, i), data, call->model, &call->made));
    return name_and_describe(call);
}

SEXP job_refit(r_call *call)
{
    adopt(call, ica_refit(call->ctx, data_of(call), call->model, &call->made));
    return name_and_describe(call);
}

SEXP job_import(r_call *call)
{
    ica_matrix views[3];
    const ica_matrix *center = view_field(call->request, "center", &views[0]);
    const ica_matrix *unmixing = view_field(call->request, "unmixing", &views[1]);
    const ica_matrix *mixing = view_field(call->request, "mixing", &views[2]);
    adopt(call, ica_model_from_matrices(call->ctx, center, unmixing, mixing, &call->made));
    return name_and_describe(call);
}

/* A file's name is in the locale's encoding. */
static const char *path_of(const r_call *call)
{
    return Rf_translateChar(STRING_ELT(field(call->request, "path"), 0));
}

SEXP job_load(r_call *call)
{
    adopt(call, ica_model_load(call->ctx, path_of(call), &call->made));
    return describe(call);
}

SEXP job_save(r_call *call)
{
    SEXP metadata = field(call->request, "metadata");
    for (R_xlen_t i = 0; i < Rf_xlength(metadata); i++) {
        const char *key = text_at(Rf_getAttrib(metadata, R_NamesSymbol), i);
        const char *text = text_at(metadata, i);
        adopt(call, ica_model_with_metadata(call->ctx, call->model, key, text,
                                            (int64_t)strlen(text), &call->made));
    }
    check(call, ica_model_save(call->ctx, call->model, path_of(call)));
    return R_NilValue;
}
