/* OpenBLAS maps a buffer for each of its threads: the workers' as it is loaded, and the caller's in
 * the first call that needs one. If the mapping is refused it tries again for ever, and at exit it
 * waits for workers that are still trying. So under a limit on memory it is given no workers, and
 * its one buffer is mapped before the data can take the room. */
#include "verbs/address_space.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The largest that OpenBLAS asks for by default, 128 MiB on x86-64, with its page of padding. */
constexpr size_t BLAS_BUFFER_BYTES = 129 << 20;

static bool is_limited(void)
{
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

/* The C library would undo a setenv() made this early, so the program starts itself again. Of two
 * settings of one variable, getenv() takes the first. */
void address_space_limit_blas(int, char **argv, char **environment)
{
    static char setting[] = "OPENBLAS_NUM_THREADS=1";
    if (!is_limited() || (*environment && strcmp(*environment, setting) == 0))
        return;
    size_t count = 0;
    while (environment[count])
        count++;
    char **changed = calloc(count + 2, sizeof(char *));
    if (!changed)
        return;
    changed[0] = setting;
    memcpy(changed + 1, environment, count * sizeof(char *));
    execve((const char *)getauxval(AT_EXECFN), argv, changed);
    free(changed);
}

bool address_space_reserve_blas(GError **error)
{
    /* OpenBLAS keeps a buffer that is given back. Another BLAS has neither function. */
    void *(*take)(int) = dlsym(RTLD_DEFAULT, "blas_memory_alloc");
    void (*give_back)(void *) = dlsym(RTLD_DEFAULT, "blas_memory_free");
    if (!is_limited() || !take || !give_back)
        return true;
    void *room = mmap(nullptr, BLAS_BUFFER_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return FAIL(error, EXIT_COMPUTATION,
                    "the limit on memory (ulimit -v or -d) leaves no room for the %zu MiB that "
                    "OpenBLAS needs; raise it",
                    BLAS_BUFFER_BYTES >> 20);
    munmap(room, BLAS_BUFFER_BYTES);
    give_back(take(0));
    return true;
}
