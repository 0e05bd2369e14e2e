cdef extern from "_runtime/poison.h" nogil:
    enum: UNDER_ASAN
    void poison(const void *address, size_t size) noexcept
    void unpoison(const void *address, size_t size) noexcept
