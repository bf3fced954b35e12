/* Telling the host how a call is going, and hearing that it should stop. */
#ifndef ICAI_PROGRESS_H
#define ICAI_PROGRESS_H

#include "core/call.h"

/* Begins a run that fills the next `share` of the call, or with 0 goes on in the present one.
 */
void icai_begin_run(icai_call *call, double share);

/* Reports one iterate of the run, and fails if the call is cancelled. */
void icai_report(icai_call *call, int64_t iteration, double objective, double residual,
                 double tolerance);

/* Runs the workers' errands, and repeats the last report if it is a while old. It never fails, so
 * it may run inside a pass. */
void icai_heartbeat(icai_call *call);

static inline bool icai_is_cancelled(const ica_ctx *ctx)
{
    return atomic_load_explicit(&ctx->cancelled, memory_order_relaxed);
}

/* Takes a pending request to cancel, and fails. */
void icai_stop_if_cancelled(icai_call *call);

/* Both, between the steps of long algebra. */
static inline void icai_look_for_cancel(icai_call *call)
{
    icai_heartbeat(call);
    icai_stop_if_cancelled(call);
}

#endif
