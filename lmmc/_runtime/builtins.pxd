from libc.stdint cimport int64_t


cdef extern from "_runtime/builtins.h" nogil:
    int64_t counter_add(int64_t *counter, int64_t change) noexcept
    int64_t counter_read(const int64_t *counter) noexcept
    void counter_write(int64_t *counter, int64_t value) noexcept
    bint add_overflows(int64_t a, int64_t b, int64_t *sum) noexcept
    bint multiply_overflows(int64_t a, int64_t b, int64_t *product) noexcept
