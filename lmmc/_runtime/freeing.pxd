cdef extern from "_runtime/freeing.h":
    void free_shallowly(void *object, void **link,
                        void (*free_now)(void *) noexcept) noexcept nogil
