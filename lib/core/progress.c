#include "core/progress.h"

#include "core/machine.h"

#include <float.h>
#include <math.h>

/* About the longest delay that a person takes for an immediate response. */
constexpr double HEARTBEAT_SECONDS = 0.1;

static void tell_host(icai_call *call)
{
    ica_ctx *ctx = call->ctx;
    if (!icai_is_cancelled(ctx) && ctx->progress(ctx->progress_user, &call->progress) != 0)
        ica_ctx_cancel(ctx);
    call->last_report = icai_seconds();
}

void icai_begin_run(icai_call *call, double share)
{
    if (share > 0) {
        call->span_start += call->span_size;
        call->span_size = share;
    }
    call->first_residual = -1;
}

/* Residuals fall about geometrically, so the share of the digits gained is a share of the time. */
static double share_of_run(double first, double residual, double tolerance)
{
    tolerance = fmax(tolerance, DBL_EPSILON);
    if (residual <= tolerance)
        return 1;
    return residual < first ? log(first / residual) / log(first / tolerance) : 0;
}

void icai_report(icai_call *call, int64_t iteration, double objective, double residual,
                 double tolerance)
{
    if (call->ctx->progress) {
        ica_progress *progress = &call->progress;
        if (call->first_residual < 0)
            progress->run++;
        call->first_residual = fmax(call->first_residual, residual);
        double within = share_of_run(call->first_residual, residual, tolerance);
        double fraction = call->span_start + call->span_size * within;
        progress->fraction = fmin(1, fmax(progress->fraction, fraction));
        progress->iteration = iteration;
        progress->objective = objective;
        progress->residual = residual;
        tell_host(call);
    }
    icai_stop_if_cancelled(call);
}

void icai_heartbeat(icai_call *call)
{
    if (call->errands.run)
        call->errands.run(call->errands.user);
    if (!call->ctx->progress)
        return;
    double now = icai_seconds();
    if (call->last_report == 0)
        call->last_report = now;
    else if (now - call->last_report >= HEARTBEAT_SECONDS)
        tell_host(call);
}

void icai_stop_if_cancelled(icai_call *call)
{
    if (icai_is_cancelled(call->ctx)) {
        call->ctx->cancelled = false;
        icai_fail(call, ICA_ERR_CANCELLED, "the call was cancelled");
    }
}
