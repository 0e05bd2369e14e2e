"""Ops that slide a window over spatial axes."""
from lmmc._core.types cimport *


cdef lmmc_status_t infer_window(Call *_call, const op_facts_t *_facts) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED


cdef lmmc_status_t run_window(const Call *_call, const lmmc_tensor_t *_out) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED
