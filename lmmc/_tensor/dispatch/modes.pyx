"""Each thread's settings: whether it records gradients, its devices, and autocast."""
from lmmc._tensor.free_threading cimport shared_add
from lmmc._tensor.thread_slot cimport pthread_key_t, read_slot, write_slot


cdef extern from *:
    """
    THREAD_SLOT(mode_slot, NULL)
    THREAD_SLOT(devices_slot, NULL)
    """
    pthread_key_t mode_slot, devices_slot


inferring_threads, devices_were_chosen = 0, False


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


cdef int thread_devices() noexcept:
    return <int><size_t>read_slot(devices_slot) if devices_were_chosen else 0


cdef int set_thread_devices(int settings) except -1:
    global devices_were_chosen
    cdef int former = thread_devices()
    if settings != former:
        devices_were_chosen = True
        write_slot(devices_slot, <void *><size_t>settings)
    return former


def current(int setting) -> int:
    return thread_devices() >> 8 * setting & 0xff


def swap_current(int setting, int value) -> int:
    cdef int former = current(setting)
    set_thread_devices(thread_devices() ^ (value ^ former) << 8 * setting)
    return former


def set_autocaster(cast):
    global autocaster
    autocaster = cast


NO_GRAD_BIT, INFERENCE_BIT, DEFAULT, AUTOCASTING = NO_GRAD, INFERENCE, 0, 3
