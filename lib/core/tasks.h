/* Independent tasks, such as the starts of a small problem, side by side on the call's threads. */
#ifndef ICAI_TASKS_H
#define ICAI_TASKS_H

#include "core/call.h"

/* A task may take scratch, run passes, report and fail on the call that it is given, which has
 * random numbers of the task's own. Its scratch goes when it returns. It may write nothing that
 * another task reads, so the threads change no bit. */
typedef void (*icai_task_fn)(icai_call *call, const void *job, int64_t index);

typedef struct icai_tasks {
    icai_task_fn run;
    const void *job;
    int64_t count;
    double share;    /* of the call's progress, for them all */
    double work;     /* operations in each, roughly */
    double bytes;    /* that each takes within memory_limit */
    bool calls_host; /* as a reader does; such tasks take turns on the calling thread */
} icai_tasks;

void icai_run_tasks(icai_call *call, const icai_tasks *tasks);

#endif
