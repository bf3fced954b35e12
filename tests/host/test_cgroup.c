/* The defaults of `threads` and `memory_limit` inside a container. The linker routes the library's
 * fopen() and its questions about CPUs here, where each test answers for the kernel. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "ledger.h"
#include "support.h"

typedef struct kernel_file {
    const char *path, *text;
} kernel_file;

static const kernel_file *files;
static int threads_started;

/* The machine has `present` CPUs, and the process may use the last `allowed` of them. */
typedef struct processors {
    int present, allowed;
} processors;

static processors cpus = {4, 4};

long __real_sysconf(int);

long __wrap_sysconf(int name)
{
    return name == _SC_NPROCESSORS_ONLN ? cpus.present : __real_sysconf(name);
}

int __wrap_sched_getaffinity(pid_t, size_t bytes, cpu_set_t *mask)
{
    if (bytes < CPU_ALLOC_SIZE(cpus.present)) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(bytes, mask);
    for (int cpu = cpus.present - cpus.allowed; cpu < cpus.present; cpu++)
        CPU_SET_S(cpu, bytes, mask);
    return 0;
}

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    threads_started++;
    return __real_pthread_create(thread, attributes, start, argument);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    for (const kernel_file *file = files; file && file->path; file++)
        if (strcmp(file->path, path) == 0)
            return fmemopen((char *)file->text, strlen(file->text), mode);
    return nullptr;
}

/* A copy of the rows takes 16 MB, which is within half of 64 MB but not of 24 MB. */
static bool keeps_a_copy(const kernel_file *machine)
{
    enum { ROWS = 500000, VARIABLES = 8 };
    matrix values = mixture(1, ROWS + VARIABLES, "L").x;
    matrix overlapping = {values.data, ROWS, VARIABLES, 1, 1, ICA_FLOAT64};
    const ica_data *data = data_of(overlapping, NONE, NONE);
    ledger book = {};
    ica_model *model;
    set_int("max_iter", 1);
    ica_ctx *ctx = counted_context(&book);
    files = machine;
    threads_started = 0;
    ica_status status = ica_fastica(ctx, data, nullptr, &model);
    files = nullptr;
    ica_model_free(model);
    ica_ctx_free(ctx);
    assert_int_equal(status, ICA_OK);
    return book.peak_bytes >= sizeof(float) * ROWS * VARIABLES;
}

#define MACHINE(...) ((const kernel_file[]){__VA_ARGS__, {nullptr, nullptr}})

static const kernel_file ROOMY = {"/proc/meminfo",
                                  "MemTotal: 8000000 kB\nMemAvailable: 6000000 kB\n"};
static const kernel_file VERSION_2 = {"/proc/self/cgroup", "0::/pod/app\n"};
static const kernel_file VERSION_1 = {"/proc/self/cgroup",
                                      "5:cpuset:/\n4:cpu,cpuacct:/app\n3:memory:/app\n"};

TEST(the_copy_must_fit_the_machine)
{
    assert_true(keeps_a_copy(MACHINE(ROOMY)));
    assert_false(
        keeps_a_copy(MACHINE({"/proc/meminfo", "MemTotal: 8000000 kB\nMemAvailable: 24000 kB\n"})));
}

TEST(and_every_cgroup_above_the_process)
{
    assert_true(
        keeps_a_copy(MACHINE(ROOMY, VERSION_2, {"/sys/fs/cgroup/pod/app/memory.max", "max\n"})));
    assert_false(
        keeps_a_copy(MACHINE(ROOMY, VERSION_2, {"/sys/fs/cgroup/pod/app/memory.max", "max\n"},
                             {"/sys/fs/cgroup/pod/memory.max", "24000000\n"})));
    assert_false(keeps_a_copy(MACHINE(
        ROOMY, VERSION_1, {"/sys/fs/cgroup/memory/app/memory.limit_in_bytes", "24000000\n"})));
}

TEST(a_cgroups_own_memory_counts_as_used_but_its_cached_files_do_not)
{
    const kernel_file limit = {"/sys/fs/cgroup/pod/app/memory.max", "64000000\n"};
    const char *stat = "/sys/fs/cgroup/pod/app/memory.stat";
    assert_true(keeps_a_copy(MACHINE(ROOMY, VERSION_2, limit, {stat, "anon 9\nfile 60000000\n"})));
    assert_false(keeps_a_copy(MACHINE(ROOMY, VERSION_2, limit, {stat, "anon 40000000\nfile 9\n"})));
}

static bool starts_threads(const kernel_file *machine)
{
    keeps_a_copy(machine);
    return threads_started > 0;
}

TEST(a_quota_of_one_cpu_starts_no_thread)
{
    assert_true(starts_threads(MACHINE(VERSION_2, {"/sys/fs/cgroup/pod/cpu.max", "max 100000\n"})));
    assert_false(
        starts_threads(MACHINE(VERSION_2, {"/sys/fs/cgroup/pod/cpu.max", "50000 100000\n"})));
    assert_false(
        starts_threads(MACHINE(VERSION_1, {"/sys/fs/cgroup/cpu/app/cpu.cfs_quota_us", "100000\n"},
                               {"/sys/fs/cgroup/cpu/app/cpu.cfs_period_us", "100000\n"})));
}

TEST(the_affinity_mask_holds_on_a_machine_of_any_size)
{
    static const int sizes[] = {1024, 8192};
    for (int i = 0; i < COUNT(sizes); i++) {
        describe("%d CPUs", sizes[i]);
        for (int allowed = 1; allowed <= 2; allowed++) {
            cpus = (processors){sizes[i], allowed};
            keeps_a_copy(MACHINE(ROOMY));
            assert_near(threads_started, allowed - 1, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTED(the_copy_must_fit_the_machine),
        LISTED(and_every_cgroup_above_the_process),
        LISTED(a_cgroups_own_memory_counts_as_used_but_its_cached_files_do_not),
        LISTED(a_quota_of_one_cpu_starts_no_thread),
        LISTED(the_affinity_mask_holds_on_a_machine_of_any_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
