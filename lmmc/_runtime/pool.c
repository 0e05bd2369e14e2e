/* One run at a time is open, and workers join it if they arrive in time. The caller never waits
 * for a worker that has not joined, so a sleeping or descheduled one costs it nothing. */
#define _GNU_SOURCE
#include "pool.h"

#include <linux/futex.h>
#include <lmmc/runtime.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "error.h"
#include "system.h"

enum {
    CACHE_LINE = 64,
    SPIN_NANOSECONDS = 100000, /* about twice what waking a sleeper takes */
    SPINS_PER_YIELD = 64,
    SHIFT_NANOSECONDS = 8000000, /* a few of the scheduler's time slices */
    LONGEST_REST_NANOSECONDS = 200000000,
    LEAST_STACK_BYTES = 256 << 10,
    OPEN = 1 << 30 /* in `door`, whose low bits count the workers inside */
};

/* Each thread starts on its own share, so that successive ops find their data in its cache. */
typedef struct {
    alignas(CACHE_LINE) _Atomic int64_t next;
    int64_t end;
} share_t;

static struct {
    alignas(CACHE_LINE) atomic_uint generation; /* counts runs; sleepers wait on it */
    atomic_uint door;
    atomic_int sleepers;
    atomic_int wanted; /* threads in the latest run; 0 tells the workers to end */
    pool_task_t task;
    void *context;
    int64_t grain;
    uint64_t float_mode;
    share_t shares[MAX_THREADS];

    alignas(CACHE_LINE) atomic_bool taken; /* its holder alone opens runs and starts workers */
    int worker_count;
    pthread_t workers[MAX_THREADS];
} pool;

static atomic_int thread_limit; /* 0 until first asked for or set */

/* Workers copy the caller's rounding and flush-to-zero mode, or results would depend on them. */
#if defined(__x86_64__)
static uint64_t get_float_mode(void) { return __builtin_ia32_stmxcsr(); }
static void set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
static void relax(void) { __builtin_ia32_pause(); }
#else
static uint64_t get_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
static void relax(void) { __asm__ volatile("isb"); }
#endif

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int64_t nanoseconds(void) { return read_clock(CLOCK_MONOTONIC); }

/* A worker's counters as it began a stretch of work. `start` moves on by the time that it sleeps. */
typedef struct {
    int64_t start, cpu_time, preemptions;
    int64_t rest; /* that it takes if this shift is crowded */
} shift_t;

static shift_t begin_shift(int64_t rest) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (shift_t){nanoseconds(), read_clock(CLOCK_THREAD_CPUTIME_ID), usage.ru_nivcsw, rest};
}

/* A worker that shares its core hinders, since callers wait whenever it is descheduled mid-piece.
 * Rests start at nothing and grow, so that a passing burst costs none. */
static void rest_if_crowded(shift_t *shift) {
    const int64_t awake = nanoseconds() - shift->start;
    if (awake < SHIFT_NANOSECONDS) return;
    const shift_t ended = *shift;
    *shift = begin_shift(0);
    /* With no preemption, any missing time went to a hypervisor or to a coarse clock. */
    if (shift->preemptions == ended.preemptions) return;
    if (shift->cpu_time - ended.cpu_time > awake * 2 / 3) return;
    nanosleep(&(struct timespec){.tv_nsec = ended.rest}, NULL);
    const int64_t longer = 2 * (ended.rest + SHIFT_NANOSECONDS);
    *shift = begin_shift(longer < LONGEST_REST_NANOSECONDS ? longer : LONGEST_REST_NANOSECONDS);
}

/* One turn of a wait loop. It yields now and then, in case the awaited thread needs this core. */
static void spin(unsigned turn) {
    if (turn % SPINS_PER_YIELD == 0) sched_yield();
    else relax();
}

static void announce(void) {
    pool.generation++;
    if (pool.sleepers > 0) syscall(SYS_futex, &pool.generation, FUTEX_WAKE_PRIVATE, MAX_THREADS);
}

static unsigned await_generation_after(unsigned seen, int64_t spin_nanoseconds, shift_t *shift) {
    int64_t deadline = nanoseconds() + spin_nanoseconds;
    for (unsigned turn = 1; pool.generation == seen; turn++) {
        spin(turn);
        if (turn % SPINS_PER_YIELD == 0 && nanoseconds() > deadline) {
            const int64_t bedtime = nanoseconds();
            pool.sleepers++;
            syscall(SYS_futex, &pool.generation, FUTEX_WAIT_PRIVATE, seen, NULL);
            pool.sleepers--;
            shift->start += nanoseconds() - bedtime;
        }
    }
    return pool.generation;
}

/* Finishes this slot's share, then helps with the others. */
static void work(int slot, int threads) {
    for (int i = 0; i < threads; i++) {
        share_t *share = &pool.shares[(slot + i) % threads];
        while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
            int64_t begin = atomic_fetch_add(&share->next, pool.grain), end = begin + pool.grain;
            if (begin >= share->end) break;
            pool.task(pool.context, begin, end < share->end ? end : share->end, slot);
        }
    }
}

static bool enter(void) {
    unsigned door = pool.door;
    while (door & OPEN)
        if (atomic_compare_exchange_weak(&pool.door, &door, door + 1)) return true;
    return false;
}

static void *worker_main(void *argument) {
    int slot = (int)(intptr_t)argument;
    shift_t shift = begin_shift(0);
    for (unsigned seen = pool.generation; pool.wanted > 0;) {
        if (slot < pool.wanted && enter()) {
            int threads = pool.wanted; /* fixed while we are inside */
            if (slot < threads) {
                set_float_mode(pool.float_mode);
                work(slot, threads);
            }
            pool.door--;
        }
        rest_if_crowded(&shift);
        seen = await_generation_after(seen, slot < pool.wanted ? SPIN_NANOSECONDS : 0, &shift);
    }
    return NULL;
}

static void start_workers(int count) {
    /* Signals belong to the program's own threads. Faults are the exception: a blocked one would
     * kill the process without running the handler that reports or repairs it. */
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_attr_t attributes;
    size_t stack_bytes;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &stack_bytes); /* the program's default may be tiny */
    if (stack_bytes < LEAST_STACK_BYTES) pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES);
    for (; pool.worker_count < count; pool.worker_count++) {
        pthread_t *worker = &pool.workers[pool.worker_count];
        void *slot = (void *)(intptr_t)(pool.worker_count + 1);
        if (pthread_create(worker, &attributes, worker_main, slot)) break;
        pthread_setname_np(*worker, "lmmc-worker");
    }
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void pool_run(pool_task_t task, void *context, int64_t count, int64_t grain, int threads) {
    int64_t pieces = (count + grain - 1) / grain;
    if (threads > pieces) threads = (int)pieces;
    if (threads <= 1 || atomic_exchange(&pool.taken, true)) {
        task(context, 0, count, 0);
        return;
    }
    pool.task = task;
    pool.context = context;
    pool.grain = grain;
    pool.float_mode = get_float_mode();
    int64_t begin = 0;
    for (int slot = 0; slot < threads; slot++) {
        atomic_store_explicit(&pool.shares[slot].next, begin, memory_order_relaxed);
        begin += count / threads + (slot < count % threads);
        pool.shares[slot].end = begin;
    }
    pool.wanted = threads;
    pool.door = OPEN;
    announce();
    if (pool.worker_count < threads - 1) start_workers(threads - 1);

    work(0, threads);
    pool.door -= OPEN;
    for (unsigned turn = 1; pool.door != 0; turn++) spin(turn);
    pool.taken = false;
}

void pool_stop(void) {
    for (unsigned turn = 1; atomic_exchange(&pool.taken, true); turn++) spin(turn);
    pool.wanted = 0;
    announce();
    while (pool.worker_count > 0) pthread_join(pool.workers[--pool.worker_count], NULL);
    pool.taken = false;
}

/* Only the forking thread exists in the child, so whatever the others were doing is over. */
static void forget_workers(void) {
    pool.worker_count = 0;
    pool.sleepers = 0;
    pool.door = 0;
    pool.taken = false;
}

__attribute__((constructor)) static void survive_fork(void) {
    pthread_atfork(NULL, NULL, forget_workers);
}

int lmmc_get_num_threads(void) {
    int unset = 0;
    if (thread_limit == 0)
        atomic_compare_exchange_strong(&thread_limit, &unset, default_thread_count());
    return thread_limit;
}

lmmc_status_t lmmc_set_num_threads(int count) {
    if (count < 1 || count > MAX_THREADS)
        return lmmc_private_fail(LMMC_STATUS_INVALID_ARGUMENT,
                                 "set_num_threads: the count must be 1 to %d, not %d", MAX_THREADS,
                                 count);
    thread_limit = count;
    return LMMC_STATUS_OK;
}
