#include "core/threads.h"

#include <sched.h>
#include <signal.h>

/* About a millisecond: longer than the algebra between two passes, which is when waking a sleeping
 * thread would cost as much as a small pass. */
enum { YIELDS_BEFORE_SLEEP = 4000 };

static bool has_news(icai_crew *crew, uint64_t seen)
{
    return crew->shift != seen || crew->dismissed;
}

static void await_news(icai_crew *crew, uint64_t seen)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (has_news(crew, seen))
            return;
        sched_yield();
    }
    pthread_mutex_lock(&crew->lock);
    crew->asleep++;
    while (!has_news(crew, seen))
        pthread_cond_wait(&crew->bell, &crew->lock);
    crew->asleep--;
    pthread_mutex_unlock(&crew->lock);
}

static void ring_bell(icai_crew *crew)
{
    if (crew->asleep == 0)
        return;
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->bell);
    pthread_mutex_unlock(&crew->lock);
}

static void *serve(void *self)
{
    const icai_worker *worker = self;
    icai_crew *crew = worker->crew;
    while (!crew->dismissed) {
        uint64_t shift = crew->shift;
        if (shift % 2 == 1) {
            /* Sign in first, then look again: either the caller waits, or the job is seen closed.
             */
            crew->busy++;
            if (crew->shift == shift)
                crew->work(crew->job, worker->number);
            crew->busy--;
        }
        await_news(crew, shift);
    }
    return NULL;
}

void icai_crew_form(icai_crew *crew, icai_worker *room)
{
    *crew = (icai_crew){
        .workers = room, .lock = PTHREAD_MUTEX_INITIALIZER, .bell = PTHREAD_COND_INITIALIZER};
}

void icai_crew_hire(icai_crew *crew, int64_t count)
{
    if (crew->hired >= count)
        return;
    /* The host's signals stay on the host's threads; faults must still reach its handlers. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (; crew->hired < count; crew->hired++) {
        icai_worker *worker = &crew->workers[crew->hired];
        *worker = (icai_worker){.crew = crew, .number = crew->hired + 1};
        if (pthread_create(&worker->thread, NULL, serve, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void icai_crew_open(icai_crew *crew, icai_job_fn work, void *job)
{
    crew->work = work;
    crew->job = job;
    crew->shift++;
    ring_bell(crew);
}

void icai_crew_close(icai_crew *crew)
{
    crew->shift++;
    while (crew->busy > 0)
        sched_yield();
}

void icai_crew_dismiss(icai_crew *crew)
{
    if (!crew->workers)
        return;
    crew->dismissed = true;
    ring_bell(crew);
    for (int64_t i = 0; i < crew->hired; i++)
        pthread_join(crew->workers[i].thread, NULL);
    pthread_cond_destroy(&crew->bell);
    pthread_mutex_destroy(&crew->lock);
}
