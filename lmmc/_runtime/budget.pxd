from libc.stdint cimport int64_t


cdef extern from "_runtime/budget.h" nogil:
    enum:
        LEAST_BUDGET

    int64_t thread_budget() noexcept
    bint set_thread_budget(int64_t bytes) noexcept
