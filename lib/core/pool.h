/* A pool of plain threads that lives for one call, so that nothing is left to break in a fork. */
#ifndef ICAI_POOL_H
#define ICAI_POOL_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

/* Workers are numbered from 1; the caller is worker 0. */
typedef void (*icai_job_fn)(void *job, int64_t worker);

typedef struct icai_pool icai_pool;

typedef struct icai_worker {
    icai_pool *pool;
    int64_t number;
    pthread_t thread;
} icai_worker;

struct icai_pool {
    icai_worker *workers; /* room for as many as the call may start; NULL until initialised */
    int64_t started;
    icai_job_fn work;
    void *job;
    atomic_uint_fast64_t generation; /* odd while a job is open */
    atomic_int busy;
    atomic_int asleep;
    atomic_bool stopping;
    pthread_mutex_t lock;
    pthread_cond_t wake;
};

void icai_pool_init(icai_pool *pool, icai_worker *room);

/* Starts threads until there are `count` besides the caller, or the system refuses one. */
void icai_pool_grow(icai_pool *pool, int64_t count);

/* Offers a job to every worker. One that is slow to wake misses it, so the caller must be ready to
 * do all of it, and never waits for a thread that has not begun. */
void icai_pool_open_job(icai_pool *pool, icai_job_fn work, void *job);

/* Returns once no worker is inside the job. */
void icai_pool_close_job(icai_pool *pool);

/* Joins the threads. Harmless on a zeroed pool that was never initialised. */
void icai_pool_join(icai_pool *pool);

#endif
