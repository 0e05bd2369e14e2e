"""Whether each thread records gradients."""
from lmmc._tensor.free_threading cimport shared_add
from lmmc._tensor.thread_slot cimport pthread_key_t, read_slot, write_slot


cdef extern from *:
    """
    THREAD_SLOT(mode_slot, NULL)
    """
    pthread_key_t mode_slot


inferring_threads = 0


cdef int thread_mode() noexcept:
    return <int><size_t>read_slot(mode_slot)


cdef int set_thread_mode(int mode) except -1:
    cdef int former = thread_mode()
    write_slot(mode_slot, <void *><size_t>mode)
    if (mode ^ former) & INFERENCE:
        shared_add(&inferring_threads, 1 if mode & INFERENCE else -1)
    return former


def get_mode() -> int:
    return thread_mode()


def set_mode(int mode) -> int:
    return set_thread_mode(mode)


NO_GRAD_BIT, INFERENCE_BIT = NO_GRAD, INFERENCE
