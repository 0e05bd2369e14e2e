from lmmc._core.ops.call cimport Call
from lmmc._cpu.matmul.gemm cimport Product
from lmmc._cpu.kernels cimport op_facts_t
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    lmmc_status_t infer_product(Call *call, const op_facts_t *facts) noexcept
    # The output is not empty, has the result's dtype, and overlaps no input.
    lmmc_status_t run_product(const Call *call, const lmmc_tensor_t *out) noexcept
    # Takes a product of some depth, described in all but `compute`, and rearranges it.
    lmmc_status_t multiply "multiply_matrices"(Product *product, const Call *call) noexcept
