cdef extern from "_runtime/thread_slot.h" nogil:
    ctypedef unsigned int pthread_key_t
    void *read_slot "pthread_getspecific"(pthread_key_t slot)
    int pthread_setspecific(pthread_key_t slot, const void *value)


cdef inline int write_slot(pthread_key_t slot, const void *value) except -1:
    """Only a thread's first write can fail."""
    if pthread_setspecific(slot, value):
        raise MemoryError
    return 0
