"""The C functions for the reductions that take a parameter."""
from lmmc._core.c_api.ops cimport produce, reduction, store
from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport *


cdef lmmc_status_t statistic(Call *call, lmmc_op_t op, const lmmc_tensor_t *x, double parameter,
                             lmmc_dims_t axes, bint keepdim) noexcept nogil:
    cdef lmmc_status_t status = reduction(call, op, x, axes, keepdim)
    call.attrs.reduction.correction = call.attrs.reduction.order = parameter  # the op takes one
    return status


cdef extern lmmc_status_t lmmc_var(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                   int keepdim, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, LMMC_OP_VAR, x, correction, axes, keepdim) or produce(&call, out)


cdef extern lmmc_status_t lmmc_var_into(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                        int keepdim, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, LMMC_OP_VAR, x, correction, axes, keepdim) or store(&call, out)


cdef extern lmmc_status_t lmmc_std(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                   int keepdim, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, LMMC_OP_STD, x, correction, axes, keepdim) or produce(&call, out)


cdef extern lmmc_status_t lmmc_std_into(const lmmc_tensor_t *x, double correction, lmmc_dims_t axes,
                                        int keepdim, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, LMMC_OP_STD, x, correction, axes, keepdim) or store(&call, out)


cdef extern lmmc_status_t lmmc_vector_norm(const lmmc_tensor_t *x, double order, lmmc_dims_t axes,
                                           int keepdim, lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, LMMC_OP_VECTOR_NORM, x, order, axes, keepdim) or produce(&call, out)


cdef extern lmmc_status_t lmmc_vector_norm_into(const lmmc_tensor_t *x, double order,
                                                lmmc_dims_t axes, int keepdim,
                                                const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return statistic(&call, LMMC_OP_VECTOR_NORM, x, order, axes, keepdim) or store(&call, out)
