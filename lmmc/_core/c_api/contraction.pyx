"""The C functions that contract any axes."""
from lmmc._core.api cimport *
from lmmc._core.c_api.ops cimport describe, produce, store
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.matmul cimport Grouping, group_paired_axes
from lmmc._core.tensor.shape cimport check_not_owning_input


cdef lmmc_status_t describe_contraction(Call *call, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                        lmmc_dims_t axes_a, lmmc_dims_t axes_b,
                                        lmmc_tensor_t *views) noexcept nogil:
    cdef Grouping order
    describe(call, LMMC_OP_CONTRACT, &views[0], &views[1], NULL)
    call.attrs.product.depth_axes = axes_a.size
    return (group_paired_axes("contract", a, b, axes_a, axes_b, &order)
            or lmmc_tensor_permute(a, lmmc_dims(order.a, a.ndim), &views[0])
            or lmmc_tensor_permute(b, lmmc_dims(order.b, b.ndim), &views[1]))


cdef extern lmmc_status_t lmmc_contract(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                        lmmc_dims_t axes_a, lmmc_dims_t axes_b,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef lmmc_tensor_t views[2]
    return (describe_contraction(&call, a, b, axes_a, axes_b, views)
            or check_not_owning_input("contract", a, out)
            or check_not_owning_input("contract", b, out) or produce(&call, out))


cdef extern lmmc_status_t lmmc_contract_into(const lmmc_tensor_t *a, const lmmc_tensor_t *b,
                                             lmmc_dims_t axes_a, lmmc_dims_t axes_b,
                                             const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef lmmc_tensor_t views[2]
    return describe_contraction(&call, a, b, axes_a, axes_b, views) or store(&call, out)
