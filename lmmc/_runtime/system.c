#define _GNU_SOURCE
#include "system.h"

#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

static long least(long a, long b) { return a < b ? a : b; }

/* The leading number of a variable such as "4" or "4,2", or 0. */
static int threads_in_environment(const char *name) {
    const char *text = getenv(name);
    long count = text ? strtol(text, NULL, 10) : 0;
    return count > 0 ? (int)least(count, MAX_THREADS) : 0;
}

/* Reads up to two numbers, leaving each that is missing as it was. */
static void read_numbers(const char *directory, const char *name, long *first, long *second) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", directory, name) >= (int)sizeof path) return;
    FILE *file = fopen(path, "re");
    if (file == NULL) return;
    long a, b;
    int found = fscanf(file, "%ld %ld", &a, &b);
    if (found >= 1) *first = a;
    if (found == 2) *second = b;
    fclose(file);
}

static long quota_in(const char *directory) {
    long quota = 0, period = 0, unused;
    read_numbers(directory, "cpu.max", &quota, &period);
    read_numbers(directory, "cpu.cfs_quota_us", &quota, &unused);
    read_numbers(directory, "cpu.cfs_period_us", &period, &unused);
    return quota > 0 && period > 0 ? (quota + period - 1) / period : MAX_THREADS;
}

int cgroup_cpu_limit(const char *membership, const char *root) {
    long limit = MAX_THREADS;
    FILE *file = fopen(membership, "re");
    if (file == NULL) return (int)limit;
    char line[PATH_MAX], directory[2 * PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        /* "id:controllers:path". Version 2 names no controllers and mounts at the root. */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        if (path == NULL || (*controllers && !strstr(controllers, "cpu"))) continue;
        /* Every ancestor limits us too, and a container may see only the last of them. */
        for (char *end = path + strlen(path); end != NULL; end = strrchr(path, '/')) {
            *end = '\0';
            snprintf(directory, sizeof directory, "%s/%s%s", root, controllers, path);
            limit = least(limit, quota_in(directory));
        }
    }
    fclose(file);
    return (int)limit;
}

int default_thread_count(void) {
    int chosen = threads_in_environment("LMMC_NUM_THREADS");
    if (chosen) return chosen;
    long count = cgroup_cpu_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = least(count, CPU_COUNT(&allowed));
    int openmp = threads_in_environment("OMP_NUM_THREADS");
    return (int)(openmp ? least(count, openmp) : count);
}

#if defined(__x86_64__)
bool cpu_has_avx2(void) {
    unsigned eax, ebx, ecx, edx;
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
}

bool cpu_has_avx512(void) {
    return cpu_has_avx2() && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}
#endif

void advise_huge_pages(void *block, size_t size) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t skipped = -(uintptr_t)block % page;
    madvise((char *)block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
}

void trim_heap(void) {
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
}

static pthread_mutex_t allocator_mutex = PTHREAD_MUTEX_INITIALIZER;

void lock_allocator(void) { pthread_mutex_lock(&allocator_mutex); }
void unlock_allocator(void) { pthread_mutex_unlock(&allocator_mutex); }

__attribute__((constructor)) static void hold_allocator_across_fork(void) {
    pthread_atfork(lock_allocator, unlock_allocator, unlock_allocator);
}
