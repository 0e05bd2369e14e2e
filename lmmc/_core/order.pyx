from lmmc._core.call cimport Call
from lmmc._core.native cimport op_facts_t
from lmmc._core.types cimport *


cdef lmmc_status_t infer_order(Call *call, const op_facts_t *facts) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED


cdef lmmc_status_t run_order(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED
