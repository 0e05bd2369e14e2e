from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


cdef extern nogil:
    # `operands` are the chain's: its output, which is not empty, and then its inputs. After a
    # product, the output is dense and fresh; the product fills it, and is among the inputs. Before
    # a reduction it is dense and has no memory, and the reduction reads some view of all of it.
    lmmc_status_t run_fused(const void *bound, const lmmc_tensor_t **operands, Call *call,
                            const lmmc_tensor_t *out) noexcept
