"""Runs a compiled graph."""
from lmmc._core.api cimport *


cdef extern int64_t lmmc_graph_input_count(const lmmc_graph_t *graph) noexcept nogil:
    return 0


cdef extern int64_t lmmc_graph_output_count(const lmmc_graph_t *graph) noexcept nogil:
    return 0


cdef extern lmmc_status_t lmmc_graph_run(const lmmc_graph_t *graph,
                                         const lmmc_tensor_t *const *inputs, int64_t input_count,
                                         lmmc_tensor_t *outputs,
                                         int64_t output_count) noexcept nogil:
    return LMMC_STATUS_NOT_IMPLEMENTED


cdef extern void lmmc_graph_release(lmmc_graph_t *graph) noexcept nogil:
    pass
