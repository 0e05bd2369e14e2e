from lmmc._core.call cimport Call
from lmmc._core.native cimport op_facts_t
from lmmc._core.types cimport *


cdef lmmc_status_t infer_scan(Call *call, const op_facts_t *facts) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED


cdef lmmc_status_t run_scan(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED
