from lmmc._core.types cimport (
    LMMC_COMPLEX64, LMMC_COMPLEX128, LMMC_FLOAT32, LMMC_FLOAT64, lmmc_dtype_t,
)


# The bits of a thread's mode. With none set, it records gradients.
cdef enum:
    NO_GRAD = 1
    INFERENCE = 2


cdef int inferring_threads

cdef int thread_mode() noexcept
# Gives the mode that it replaces.
cdef int set_thread_mode(int mode) except -1


# Parts of a thread's settings, which apply to a user's calls and not to those inside an op.
cdef enum:
    DEFAULT_DEVICE = 0xff
    AUTOCAST = 0x07000000  # a bit for each kind of device on which it is enabled


# Whether any thread has ever changed a setting. If none has, ops need not ask.
cdef bint devices_were_chosen
# A thread's settings, a byte each: its default device, its current GPU of each kind, autocast.
cdef int thread_devices() noexcept
cdef int set_thread_devices(int settings) except -1

# From lmmc.amp. It takes an op's module, name, arguments and options, and gives the last two, cast.
cdef object autocaster
# What `set_default_dtype` chose for the process, or none for float32.
cdef lmmc_dtype_t chosen_float


cdef inline int in_force(int parts) noexcept:
    return thread_devices() & parts if devices_were_chosen else 0


cdef inline int suspend(int parts) except -1:
    """It gives the settings to restore."""
    return set_thread_devices(thread_devices() & ~parts) if devices_were_chosen else 0


cdef inline bint is_recording() noexcept:
    return thread_mode() == 0


cdef inline bint is_inferring() noexcept:
    return inferring_threads and thread_mode() & INFERENCE


cdef inline lmmc_dtype_t default_float() noexcept:
    return chosen_float or LMMC_FLOAT32


cdef inline lmmc_dtype_t default_complex() noexcept:
    return LMMC_COMPLEX128 if chosen_float == LMMC_FLOAT64 else LMMC_COMPLEX64
