#include "core/machine.h"

#include "core/numbers.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096 };

/* Leaves the text empty if there is no such file. */
static void read_text(const char *folder, const char *name, char text[TEXT_SIZE])
{
    char path[2 * TEXT_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, TEXT_SIZE - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

/* The number that follows `label` in a file; 0 if there is none, as for a limit of "max". */
static int64_t read_number(const char *folder, const char *name, const char *label)
{
    char text[TEXT_SIZE];
    read_text(folder, name, text);
    const char *found = strstr(text, label);
    return found ? strtoll(found + strlen(label), nullptr, 10) : 0;
}

/* A cgroup's own limit, read under the names of both versions; INT64_MAX if it sets none. */
typedef int64_t (*limit_fn)(const char *folder);

static int64_t cpu_limit(const char *folder)
{
    int64_t quota = read_number(folder, "cpu.max", "");
    int64_t period = quota > 0 ? read_number(folder, "cpu.max", " ") : 0;
    if (quota <= 0 && (quota = read_number(folder, "cpu.cfs_quota_us", "")) > 0)
        period = read_number(folder, "cpu.cfs_period_us", "");
    return period > 0 ? icai_divide_up(quota, period) : INT64_MAX;
}

/* Cached files are given up on demand, so only anonymous memory counts as used. */
static int64_t memory_room(const char *folder)
{
    int64_t limit = read_number(folder, "memory.max", "");
    if (limit > 0)
        return limit - read_number(folder, "memory.stat", "anon ");
    limit = read_number(folder, "memory.limit_in_bytes", "");
    return limit > 0 ? limit - read_number(folder, "memory.stat", "total_rss ") : INT64_MAX;
}

static int64_t tightest_up_to(const char *mount, const char *group, limit_fn limit_of)
{
    char folder[TEXT_SIZE];
    snprintf(folder, sizeof folder, "%s%s", mount, strcmp(group, "/") == 0 ? "" : group);
    int64_t tightest = limit_of(folder);
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        tightest = icai_min(tightest, limit_of(folder));
    }
    return tightest;
}

/* Lines of /proc/self/cgroup are "id:controllers:path"; version 2 lists no controllers. */
static int64_t tightest_limit(const char *controller, limit_fn limit_of)
{
    char lines[TEXT_SIZE], wanted[32], version_1[64], *rest;
    read_text("/proc/self", "cgroup", lines);
    snprintf(wanted, sizeof wanted, ",%s,", controller);
    snprintf(version_1, sizeof version_1, "/sys/fs/cgroup/%s", controller);
    int64_t tightest = INT64_MAX;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(nullptr, "\n", &rest)) {
        char *list = strchr(line, ':'), *end = list ? strchr(list + 1, ':') : nullptr;
        if (!end)
            continue;
        *list = *end = ',';
        const char *found = strstr(list, wanted);
        if (end == list + 1)
            tightest = icai_min(tightest, tightest_up_to("/sys/fs/cgroup", end + 1, limit_of));
        else if (found && found < end)
            tightest = icai_min(tightest, tightest_up_to(version_1, end + 1, limit_of));
    }
    return tightest;
}

int64_t icai_usable_cpus(void)
{
    int64_t cpus = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    /* The kernel refuses a mask shorter than its own. One cpu_set_t holds 1,024 CPUs, and Linux
     * can be built for 8,192; this holds four times that. */
    cpu_set_t allowed[32];
    if (sched_getaffinity(0, sizeof allowed, allowed) == 0)
        cpus = CPU_COUNT_S(sizeof allowed, allowed);
#endif
    return icai_max(1, icai_min(cpus, tightest_limit("cpu", cpu_limit)));
}

int64_t icai_usable_memory(void)
{
    int64_t available = 1024 * read_number("/proc", "meminfo", "MemAvailable:");
    if (available <= 0)
        available = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    return icai_max(0, icai_min(available, tightest_limit("memory", memory_room)));
}

icai_instruction_set icai_widest_instruction_set(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return ICAI_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ICAI_AVX2;
#endif
    return ICAI_BASELINE;
}

double icai_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
