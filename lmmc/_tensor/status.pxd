from lmmc._core.types cimport lmmc_status_t


cdef int raise_status(lmmc_status_t status) except -1
# A status that stands for an exception, so that it passes through the core whole.
cdef lmmc_status_t defer(failure) noexcept


cdef inline int check(lmmc_status_t status) except -1:
    return raise_status(status) if status else 0
