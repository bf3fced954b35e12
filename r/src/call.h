/* One call from R. It owns every handle, and frees them however it ends, so R holds no pointer: a
 * model in R is the bytes of its file. */
#ifndef ICALIB_CALL_H
#define ICALIB_CALL_H

#include "values.h"

#include <stdbool.h>

typedef struct r_call {
    SEXP request; /* a named list; its options, model, x, y and weights are read for every job */
    ica_ctx *ctx;
    ica_model *model;
    ica_model *made; /* where the library puts a model for adopt() */
    ica_data *data;
    ica_matrix views[3];
    const ica_matrix *x, *y, *weights; /* NULL if the request lacks it */
    SEXP jump;                         /* where R was going when it interrupted the library */
    bool interrupted;
} r_call;

typedef SEXP r_job(r_call *call);

SEXP run_job(r_job *job, SEXP request);

/* Leaves by an R error, or by the interrupt, unless the library succeeded. */
void check(r_call *call, ica_status status);

/* As check(), and then the model that was made replaces the call's. */
void adopt(r_call *call, ica_status status);

const ica_data *data_of(r_call *call);

#endif
