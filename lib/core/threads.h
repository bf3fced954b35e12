/* A crew of plain threads that lives for one call, so that nothing is left to break in a fork. */
#ifndef ICAI_THREADS_H
#define ICAI_THREADS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Workers are numbered from 1; the caller is worker 0. */
typedef void (*icai_job_fn)(void *job, int64_t worker);

typedef struct icai_crew icai_crew;

typedef struct icai_worker {
    icai_crew *crew;
    int64_t number;
    pthread_t thread;
} icai_worker;

struct icai_crew {
    icai_worker *workers; /* room for as many as the call may hire; NULL until the crew is formed */
    int64_t hired;
    icai_job_fn work;
    void *job;
    atomic_uint_fast64_t shift; /* odd while a job is open */
    atomic_int busy;
    atomic_int asleep;
    atomic_bool dismissed;
    pthread_mutex_t lock;
    pthread_cond_t bell;
};

void icai_crew_form(icai_crew *crew, icai_worker *room);

/* Starts threads until there are `count` besides the caller, or the system refuses one. */
void icai_crew_hire(icai_crew *crew, int64_t count);

/* Offers a job to every worker. One that is slow to wake misses it, so the caller must be ready to
 * do all of it, and never waits for a thread that has not begun. */
void icai_crew_open(icai_crew *crew, icai_job_fn work, void *job);

/* Returns once no worker is inside the job. */
void icai_crew_close(icai_crew *crew);

/* Joins the threads. Harmless on a zeroed crew that was never formed. */
void icai_crew_dismiss(icai_crew *crew);

#endif
