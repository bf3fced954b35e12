/* The one function that R calls. */
#include "jobs.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <string.h>

static const struct {
    const char *name;
    r_job *job;
} jobs[] = {
    {"tables", job_tables},
    {"fit", job_fit},
    {"refit", job_refit},
    {"import", job_import},
    {"load", job_load},
    {"save", job_save},
    {"sources", job_sources},
    {"centered", job_centered},
    {"rebuild", job_rebuild},
    {"remove", job_remove},
    {"response", job_response},
    {"correlations", job_correlations},
    {"information", job_information},
    {"memberships", job_memberships},
    {"likelihood", job_likelihood},
};

static SEXP run(SEXP name, SEXP request)
{
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
        if (strcmp(jobs[i].name, text_at(name, 0)) == 0)
            return run_job(jobs[i].job, request);
    Rf_error("there is no job %s", text_at(name, 0));
}

attribute_visible void R_init_icalib(DllInfo *dll)
{
    static const R_CallMethodDef routines[] = {{"run", (DL_FUNC)(void (*)(void))run, 2},
                                               {NULL, NULL, 0}};
    R_registerRoutines(dll, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
    R_forceSymbols(dll, TRUE);
}
