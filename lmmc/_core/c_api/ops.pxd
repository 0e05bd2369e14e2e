from lmmc._core.ops.call cimport Call
from lmmc._core.ops.facts cimport OP_COUNT
from lmmc._core.types cimport lmmc_dims_t, lmmc_op_t, lmmc_status_t, lmmc_tensor_t


# The steps of a C function that computes: describe the call, then produce or store its result.
cdef extern nogil:
    lmmc_status_t describe "describe_call"(Call *call, lmmc_op_t op, const lmmc_tensor_t *a,
                                           const lmmc_tensor_t *b, const lmmc_tensor_t *c) noexcept
    lmmc_status_t reduction "describe_reduction"(Call *call, lmmc_op_t op, const lmmc_tensor_t *x,
                                                 lmmc_dims_t axes, bint keepdim) noexcept
    lmmc_status_t produce(Call *call, lmmc_tensor_t *out) noexcept
    lmmc_status_t store(Call *call, const lmmc_tensor_t *out) noexcept


cdef inline bint is_op(lmmc_op_t op) noexcept nogil:
    return <unsigned>op - 1u < <unsigned>OP_COUNT - 1u
