#include "call.h"

#include <setjmp.h>

static SEXP poll_r(void *unused)
{
    (void)unused;
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void stop_jump(void *landing, Rboolean jumping)
{
    if (jumping)
        longjmp(*(jmp_buf *)landing, 1);
}

/* An interrupt or a time limit leaves by a jump, which must not cross the library's frames. It is
 * held here, and check() lets it go on once the library has returned. */
static int on_progress(void *user, const ica_progress *progress)
{
    (void)progress;
    r_call *call = user;
    jmp_buf landing;
    if (call->interrupted)
        return 1;
    if (setjmp(landing))
        call->interrupted = true;
    else
        R_UnwindProtect(poll_r, NULL, stop_jump, &landing, call->jump);
    return call->interrupted;
}

void check(r_call *call, ica_status status)
{
    if (call->interrupted)
        R_ContinueUnwind(call->jump);
    if (status == ICA_OK)
        return;
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("icalib"))));
    SEXP name = PROTECT(r_text(ica_status_name(status)));
    SEXP message = PROTECT(r_text(ica_ctx_message(call->ctx)));
    Rf_eval(PROTECT(Rf_lang3(Rf_install("library_failed"), name, message)), package);
    UNPROTECT(5);
}

void adopt(r_call *call, ica_status status)
{
    check(call, status);
    ica_model_free(call->model);
    call->model = call->made;
    call->made = NULL;
}

const ica_data *data_of(r_call *call)
{
    if (!call->data)
        check(call, ica_data_new(call->ctx, call->x, call->y, call->weights, &call->data));
    return call->data;
}

static ica_status set_option(ica_ctx *ctx, const char *key, SEXP value)
{
    if (Rf_isString(value))
        return ica_set_text(ctx, key, text_at(value, 0));
    if (!Rf_isMatrix(value))
        return ica_set_real(ctx, key, Rf_asReal(value));
    ica_matrix start = view_of(value);
    return ica_set_matrix(ctx, key, &start);
}

typedef struct task {
    r_job *job;
    r_call *call;
} task;

static SEXP open_and_run(void *user)
{
    const task *asked = user;
    r_call *call = asked->call;
    if (!(call->ctx = ica_ctx_new()))
        Rf_error("there is no memory for libica");
    ica_ctx_set_progress(call->ctx, on_progress, call);

    SEXP options = field(call->request, "options"), bytes = field(call->request, "model");
    for (R_xlen_t i = 0; i < Rf_xlength(options); i++) {
        const char *key = text_at(Rf_getAttrib(options, R_NamesSymbol), i);
        check(call, set_option(call->ctx, key, VECTOR_ELT(options, i)));
    }
    if (!Rf_isNull(bytes))
        adopt(call, ica_model_load_buffer(call->ctx, RAW(bytes), XLENGTH(bytes), &call->made));
    call->x = view_field(call->request, "x", &call->views[0]);
    call->y = view_field(call->request, "y", &call->views[1]);
    call->weights = view_field(call->request, "weights", &call->views[2]);
    return asked->job(call);
}

static void release(void *user)
{
    r_call *call = user;
    ica_data_free(call->data);
    ica_model_free(call->made);
    ica_model_free(call->model);
    ica_ctx_free(call->ctx);
}

SEXP run_job(r_job *job, SEXP request)
{
    r_call call = {.request = request, .jump = PROTECT(R_MakeUnwindCont())};
    SEXP result = R_ExecWithCleanup(open_and_run, &(task){job, &call}, release, &call);
    UNPROTECT(1);
    return result;
}
