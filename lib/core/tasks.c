/* Each worker has a call and an arena of its own. What only the calling thread may do, a worker
 * posts as an errand. The caller runs tasks too, and looks for errands at each heartbeat. */
#include "core/tasks.h"

#include "core/numbers.h"
#include "core/progress.h"

#include <math.h>
#include <sched.h>

/* A task of this many operations has passes long enough to share among the threads. That leaves
 * none idle at the end, so it is better unless each thread would get several tasks. */
constexpr double WORK_OF_A_LARGE_TASK = 2e10;
constexpr int64_t SEVERAL = 4;

typedef struct team team;

typedef struct member {
    alignas(ICAI_ALIGNMENT) _Atomic(icai_errand_fn) errand; /* NULL once it is done */
    void *arguments;
    team *team;
    ica_ctx ctx;
    icai_call call;
} member;

struct team {
    icai_call *call;
    const icai_tasks *tasks;
    uint64_t seed;
    double span_start;
    member *members; /* one for each worker but the caller */
    int64_t member_count;
    atomic_int_fast64_t next;
    atomic_int busy;
};

static void post_errand(void *self, icai_errand_fn errand, void *arguments)
{
    member *own = self;
    own->arguments = arguments;
    own->errand = errand;
    while (own->errand)
        sched_yield();
    own->arguments = nullptr;
}

static void run_errands(void *shared)
{
    const team *all = shared;
    for (member *one = all->members; one < all->members + all->member_count; one++) {
        icai_errand_fn errand = one->errand;
        if (errand) {
            errand(one->arguments);
            one->errand = nullptr;
        }
        if (icai_is_cancelled(all->call->ctx))
            one->ctx.cancelled = true;
    }
}

typedef struct allocation {
    const icai_allocator *allocator;
    size_t bytes;
    void *block; /* to release or, if it is NULL, to allocate */
} allocation;

static void call_allocator(void *arguments)
{
    allocation *asked = arguments;
    if (asked->block)
        icai_release(asked->allocator, asked->block);
    else
        asked->block = icai_allocate(asked->allocator, asked->bytes);
}

static void *allocate_by_errand(void *self, size_t bytes)
{
    allocation asked = {&((member *)self)->team->call->ctx->scratch.allocator, .bytes = bytes};
    post_errand(self, call_allocator, &asked);
    return asked.block;
}

static void release_by_errand(void *self, void *block)
{
    post_errand(self, call_allocator,
                &(allocation){&((member *)self)->team->call->ctx->scratch.allocator, 0, block});
}

static void enlist(team *all, member *one)
{
    const ica_ctx *ctx = all->call->ctx;
    one->team = all;
    one->ctx.widest = ctx->widest;
    one->ctx.options = *all->call->options;
    one->ctx.scratch.bulk_bytes = ctx->scratch.bulk_bytes;
    one->ctx.scratch.allocator = ctx->scratch.allocator.allocate == icai_system_allocator.allocate
                                     ? icai_system_allocator
                                     : (icai_allocator){allocate_by_errand, release_by_errand, one};
    one->call = (icai_call){.ctx = &one->ctx,
                            .options = &one->ctx.options,
                            .ranks.size = 1,
                            .threads = 1,
                            .memory_limit = all->call->memory_limit,
                            .errands = {.post = post_errand, .user = one}};
}

static void take_tasks(icai_call *call, void *shared)
{
    team *all = shared;
    const icai_tasks *tasks = all->tasks;
    for (int64_t index; (index = all->next++) < tasks->count;) {
        icai_mark mark = icai_here(call);
        call->random = (icai_random){.seed = icai_hash(all->seed, (uint64_t)index)};
        call->span_start = all->span_start + tasks->share * (double)index / (double)tasks->count;
        call->span_size = 0;
        tasks->run(call, tasks->job, index);
        icai_rewind(call, mark);
    }
}

/* After a failure, no further task begins. */
static void try_tasks(icai_call *call, team *all)
{
    if (icai_try(call, take_tasks, all) != ICA_OK)
        all->next = all->tasks->count;
}

static void work(void *shared, int64_t worker)
{
    team *all = shared;
    all->busy++;
    if (worker <= all->member_count)
        try_tasks(&all->members[worker - 1].call, all);
    all->busy--;
}

/* Frees the members' arenas, and takes over the first failure if the caller has none. */
static void disband(icai_call *call, const team *all)
{
    for (member *one = all->members; one < all->members + all->member_count; one++) {
        one->ctx.scratch.allocator = call->ctx->scratch.allocator;
        icai_arena_clear(&one->ctx.scratch, 0);
        if (call->status == ICA_OK && one->call.status != ICA_OK)
            call->status = icai_refuse(call->ctx, one->call.status, "%s", one->ctx.message);
    }
}

static void run_side_by_side(icai_call *call, team *all)
{
    icai_mark mark = icai_here(call);
    all->members = ICAI_NEW(call, member, all->member_count);
    for (int64_t i = 0; i < all->member_count; i++)
        enlist(all, &all->members[i]);
    int64_t threads = call->threads;
    call->threads = 1;
    call->errands = (icai_errands){.run = run_errands, .user = all};
    icai_pool_open_job(&call->pool, work, all);
    try_tasks(call, all);
    for (int64_t i = 0; call->status != ICA_OK && i < all->member_count; i++)
        all->members[i].ctx.cancelled = true;
    while (all->busy > 0) {
        icai_heartbeat(call);
        sched_yield();
    }
    icai_pool_close_job(&call->pool);
    call->errands = (icai_errands){};
    call->threads = threads;
    disband(call, all);
    icai_rewind(call, mark);
    icai_stop_if_cancelled(call);
    icai_require(call, call->status);
}

static int64_t workers_for(icai_call *call, const icai_tasks *tasks)
{
    if (tasks->calls_host || call->ranks.size > 1)
        return 1;
    double useful =
        1 + (call->work + (double)tasks->count * tasks->work) / ICAI_WORK_TO_START_A_THREAD;
    int64_t workers = icai_start_workers(call, (int64_t)fmin((double)tasks->count, useful));
    if (tasks->work > WORK_OF_A_LARGE_TASK && tasks->count < SEVERAL * call->threads)
        return 1;
    while (workers > 1 && !icai_bulk_fits(call, (double)workers * tasks->bytes))
        workers--;
    return workers;
}

void icai_run_tasks(icai_call *call, const icai_tasks *tasks)
{
    team all = {call, tasks, icai_random_bits(&call->random), call->span_start + call->span_size,
                .member_count = workers_for(call, tasks) - 1};
    icai_random random = call->random;
    if (all.member_count > 0)
        run_side_by_side(call, &all);
    else
        take_tasks(call, &all);
    call->random = random;
    call->span_start = all.span_start;
    call->span_size = tasks->share;
}
