"""From the engine's statuses to exceptions."""
from lmmc._core.api cimport lmmc_last_error

from lmmc._errors import error


cdef int raise_status(lmmc_status_t status) except -1:
    raise error(status, lmmc_last_error().decode(errors="replace"))
