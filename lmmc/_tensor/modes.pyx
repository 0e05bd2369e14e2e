"""Whether each thread records gradients."""
from lmmc._tensor.free_threading cimport shared_add


cdef extern from *:
    """
    static _Thread_local int this_threads_mode;
    """
    int this_threads_mode


inferring_threads = 0


cdef int thread_mode() noexcept:
    return this_threads_mode


cdef int set_thread_mode(int mode) noexcept:
    global this_threads_mode
    cdef int former = this_threads_mode
    if (mode ^ former) & INFERENCE:
        shared_add(&inferring_threads, 1 if mode & INFERENCE else -1)
    this_threads_mode = mode
    return former


def get_mode() -> int:
    return this_threads_mode


def set_mode(int mode) -> int:
    return set_thread_mode(mode)


NO_GRAD_BIT, INFERENCE_BIT = NO_GRAD, INFERENCE
