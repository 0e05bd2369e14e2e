cdef extern from "_runtime/system.h" nogil:
    void advise_huge_pages(void *block, size_t size) noexcept
    void trim_heap() noexcept
    void lock_allocator() noexcept
    void unlock_allocator() noexcept
