#include "core/pool.h"

#include <sched.h>
#include <signal.h>

/* A millisecond or two: longer than the algebra between two passes. Sleeping at once makes small
 * fits on two threads up to 14% slower; from 1300 to 12,000 the time is the same. */
enum { YIELDS_BEFORE_SLEEP = 4000 };

static bool has_changed(icai_pool *pool, uint64_t seen)
{
    return pool->generation != seen || pool->stopping;
}

static void await_change(icai_pool *pool, uint64_t seen)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (has_changed(pool, seen))
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    pool->asleep++;
    while (!has_changed(pool, seen))
        pthread_cond_wait(&pool->wake, &pool->lock);
    pool->asleep--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_workers(icai_pool *pool)
{
    if (pool->asleep == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}

static void *worker_main(void *self)
{
    const icai_worker *worker = self;
    icai_pool *pool = worker->pool;
    while (!pool->stopping) {
        uint64_t generation = pool->generation;
        if (generation % 2 == 1) {
            /* Count itself busy first, then look again: either the caller waits, or the job is seen
             * closed.
             */
            pool->busy++;
            if (pool->generation == generation)
                pool->work(pool->job, worker->number);
            pool->busy--;
        }
        await_change(pool, generation);
    }
    return nullptr;
}

void icai_pool_init(icai_pool *pool, icai_worker *room)
{
    *pool = (icai_pool){
        .workers = room, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
}

void icai_pool_grow(icai_pool *pool, int64_t count)
{
    if (pool->started >= count)
        return;
    /* The host's signals stay on the host's threads; faults must still reach its handlers. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (; pool->started < count; pool->started++) {
        icai_worker *worker = &pool->workers[pool->started];
        *worker = (icai_worker){.pool = pool, .number = pool->started + 1};
        if (pthread_create(&worker->thread, nullptr, worker_main, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void icai_pool_open_job(icai_pool *pool, icai_job_fn work, void *job)
{
    pool->work = work;
    pool->job = job;
    pool->generation++;
    wake_workers(pool);
}

void icai_pool_close_job(icai_pool *pool)
{
    pool->generation++;
    while (pool->busy > 0)
        sched_yield();
}

void icai_pool_join(icai_pool *pool)
{
    if (!pool->workers)
        return;
    pool->stopping = true;
    wake_workers(pool);
    for (int64_t i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i].thread, nullptr);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
}
