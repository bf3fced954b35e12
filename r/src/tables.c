/* The library's lists, each as a list of records. */
#include "jobs.h"

static SEXP stages(void)
{
    r_list all = list_begin();
    const ica_stage *stage;
    for (int64_t i = 0; (stage = ica_stage_at(i)); i++) {
        r_list record = list_begin();
        list_add(&record, "title", r_text(stage->title));
        list_add(&record, "rotation", Rf_ScalarLogical(stage->kind == ICA_STAGE_ROTATION));
        list_add(&record, "needs_criteria", Rf_ScalarLogical(stage->needs_criteria != 0));
        list_add(&record, "options", r_texts(stage->options));
        list_add(&all, stage->name, list_end(&record));
    }
    return list_end(&all);
}

static SEXP options(void)
{
    r_list all = list_begin();
    const ica_option *option;
    for (int64_t i = 0; (option = ica_option_at(i)); i++) {
        r_list record = list_begin();
        list_add(&record, "default", r_text(option->default_text));
        list_add(&record, "values", r_text(option->range));
        list_add(&record, "matrix", Rf_ScalarLogical(option->type == ICA_OPTION_MATRIX));
        list_add(&record, "help", r_text(option->help));
        list_add(&all, option->key, list_end(&record));
    }
    return list_end(&all);
}

static SEXP arrays(void)
{
    r_list all = list_begin();
    const ica_array *array;
    for (int64_t i = 0; (array = ica_array_at(i)); i++) {
        r_list record = list_begin();
        list_add(&record, "shape", r_text(array->shape));
        list_add(&record, "per_cluster", Rf_ScalarLogical(array->per_cluster != 0));
        list_add(&record, "help", r_text(array->help));
        list_add(&all, array->name, list_end(&record));
    }
    return list_end(&all);
}

static SEXP flags(void)
{
    r_list all = list_begin();
    for (uint32_t flag = 1; flag != 0; flag <<= 1) {
        if (!ica_flag_name(flag))
            continue;
        r_list record = list_begin();
        list_add(&record, "bit", Rf_ScalarReal(flag));
        list_add(&record, "rows", r_text(ica_flag_array(flag, ICA_SUBJECT_ROWS)));
        list_add(&record, "columns", r_text(ica_flag_array(flag, ICA_SUBJECT_COLUMNS)));
        list_add(&record, "components", r_text(ica_flag_array(flag, ICA_SUBJECT_COMPONENTS)));
        list_add(&record, "text", r_text(ica_flag_text(flag)));
        list_add(&all, ica_flag_name(flag), list_end(&record));
    }
    return list_end(&all);
}

SEXP job_tables(r_call *call)
{
    (void)call;
    r_list tables = list_begin();
    list_add(&tables, "stages", stages());
    list_add(&tables, "options", options());
    list_add(&tables, "arrays", arrays());
    list_add(&tables, "flags", flags());
    return list_end(&tables);
}
