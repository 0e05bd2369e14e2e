from lmmc._core.types cimport lmmc_status_t


cdef int raise_status(lmmc_status_t status) except -1


cdef inline int check(lmmc_status_t status) except -1:
    return raise_status(status) if status else 0
