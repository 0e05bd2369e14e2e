from lmmc._core.graph.executable cimport Executable
from lmmc._core.graph.program cimport Program
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # `graph` starts as zeros, and needs `unbind_graph` even after a failure. The program and the
    # memory of the held tensors must outlast it.
    lmmc_status_t bind_graph "lmmc_private_bind_graph"(
        const Program *program, const lmmc_tensor_t *const *held, Executable *graph) noexcept
    void unbind_graph "lmmc_private_unbind_graph"(Executable *graph) noexcept
