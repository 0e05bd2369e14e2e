# The bits of a thread's mode. With none set, it records gradients.
cdef enum:
    NO_GRAD = 1
    INFERENCE = 2


cdef int inferring_threads

cdef int thread_mode() noexcept
# Gives the mode that it replaces.
cdef int set_thread_mode(int mode) except -1


cdef inline bint is_recording() noexcept:
    return thread_mode() == 0


cdef inline bint is_inferring() noexcept:
    return inferring_threads and thread_mode() & INFERENCE
