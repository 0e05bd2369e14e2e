from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t
from lmmc._cpu.matmul.gemm cimport Product


cdef extern nogil:
    lmmc_status_t run_product(const Call *call, const lmmc_tensor_t *out) noexcept
    # Takes a product of some depth, described in all but `compute`, and rearranges it.
    lmmc_status_t multiply "multiply_matrices"(Product *product, const Call *call) noexcept
