# The bits of a thread's mode. With none set, it records gradients.
cdef enum:
    NO_GRAD = 1
    INFERENCE = 2


cdef int inferring_threads

cdef int thread_mode() noexcept
# Gives the mode that it replaces.
cdef int set_thread_mode(int mode) except -1


# Whether any thread has ever chosen a device. If none has, ops need not ask.
cdef bint devices_were_chosen
# A thread's settings, a byte each: its default device, and its current GPU of each kind.
cdef int thread_devices() noexcept
cdef int set_thread_devices(int settings) except -1


cdef inline int default_device() noexcept:
    return thread_devices() & 0xff if devices_were_chosen else 0


cdef inline int suspend_default_device() except -1:
    """It applies to a user's calls, not to those inside an op. This gives what to set again."""
    return set_thread_devices(thread_devices() & ~0xff) if devices_were_chosen else 0


cdef inline bint is_recording() noexcept:
    return thread_mode() == 0


cdef inline bint is_inferring() noexcept:
    return inferring_threads and thread_mode() & INFERENCE
