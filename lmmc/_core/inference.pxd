from lmmc._core.call cimport Call
from lmmc._core.types cimport lmmc_status_t


cdef extern nogil:
    lmmc_status_t infer "lmmc_private_infer"(Call *call) noexcept
