from libc.stdint cimport int64_t

from lmmc._core.api cimport lmmc_get_num_threads


cdef extern from "_runtime/pool.h" nogil:
    ctypedef void (*pool_task_t)(void *context, int64_t begin, int64_t end, int slot) noexcept nogil
    void pool_run(pool_task_t task, void *context, int64_t count, int64_t grain,
                  int threads) noexcept
    void pool_stop() noexcept


# In elements, times an op's cost.
cdef enum:
    PARALLEL_WORK = 32768
    GRAIN_WORK = 8192
    MOST_PIECES = 32


cdef inline int64_t grain_for(int64_t items, int64_t work) noexcept nogil:
    """Pieces large enough to repay taking one, and numerous enough to even out the threads."""
    return max(GRAIN_WORK // max(work // items, 1), items // MOST_PIECES, 1)


cdef inline void share_out(pool_task_t task, void *job, int64_t items, int64_t work) noexcept nogil:
    if work < PARALLEL_WORK:
        task(job, 0, items, 0)
    else:
        pool_run(task, job, items, grain_for(items, work), lmmc_get_num_threads())
