"""From the engine's statuses to exceptions."""
from lmmc._core.api cimport lmmc_last_error

from _thread import get_ident

from lmmc._errors import error


cdef enum:
    DEFERRED = 255

cdef dict deferred = {}  # by thread


cdef lmmc_status_t defer(failure) noexcept:
    deferred[get_ident()] = failure
    return <lmmc_status_t>DEFERRED


cdef int raise_status(lmmc_status_t status) except -1:
    if <int>status == DEFERRED:
        raise deferred.pop(get_ident())
    raise error(status, lmmc_last_error().decode(errors="replace"))
