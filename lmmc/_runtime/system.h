/* What the operating system and the CPU offer this process. */
#ifndef LMMC_SYSTEM_H
#define LMMC_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_THREADS = 256 };

/* LMMC_NUM_THREADS, or else the least of OMP_NUM_THREADS, the CPU affinity and the cgroup quota. */
int default_thread_count(void);

/* The CPUs' worth of quota that the cgroups listed in `membership` allow, under the file system
 * mounted at `root`. MAX_THREADS if they set no limit. */
int cgroup_cpu_limit(const char *membership, const char *root);

bool cpu_has_avx2(void);
bool cpu_has_avx512(void);

/* Asks for huge pages, which make first touching a large block several times cheaper. */
void advise_huge_pages(void *block, size_t size);

/* Makes malloc return to the system what it would keep of freed blocks. */
void trim_heap(void);

/* One lock for the allocator's state. It is never left held in a forked child. */
void lock_allocator(void);
void unlock_allocator(void);

#endif
