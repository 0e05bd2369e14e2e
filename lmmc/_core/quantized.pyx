"""Ops on quantized weights."""
from lmmc._core.types cimport *


cdef lmmc_status_t infer_quantized(Call *_call, const op_facts_t *_facts) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED


cdef lmmc_status_t run_quantized(const Call *_call, const lmmc_tensor_t *_out) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED
