"""The C functions for convolution and pooling."""
from libc.stdint cimport int32_t, int64_t
from libc.string cimport strlen, strncmp

from lmmc._core.api cimport lmmc_last_error
from lmmc._core.c_api.ops cimport produce, store
from lmmc._core.ops.attributes cimport conv_attributes_t
from lmmc._core.ops.call cimport Absent, Call, set_optional, start_call
from lmmc._core.ops.conv_options cimport AVERAGE_WITH_PADDING, LARGEST_OPTION, set_unit_window
from lmmc._core.tensor.shape cimport check_arguments, check_list
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail, in_context


cdef lmmc_status_t named(const char *op, lmmc_status_t status) noexcept nogil:
    """The shape rules serve several functions, and so name none."""
    if not status or not strncmp(lmmc_last_error(), op, strlen(op)):
        return status
    return in_context(status, "%s", op)


cdef lmmc_status_t read_pair(const char *op, const char *name, lmmc_dims_t given, int rank,
                             int64_t least, int32_t *pair) noexcept nogil:
    cdef lmmc_status_t status = check_list(op, given)
    cdef int i
    for i in range(0 if status or given.size == 0 else rank):
        if given.size > rank or not least <= given.data[i % given.size] <= LARGEST_OPTION:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: the %s must have at most %d entries, "
                        "from %ld to 2^31 - 1, not %s", op, name, rank, least,
                        dims_text(given.data, given.size))
        pair[2 - rank + i] = given.data[i % given.size]
    return status


cdef lmmc_status_t start_sliding(Call *call, lmmc_op_t op, const char *name, const lmmc_tensor_t *x,
                                 int64_t rank) noexcept nogil:
    cdef lmmc_status_t status = check_arguments(name, x, x)
    if status:
        return status
    if rank not in (1, 2):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: its %s must have one spatial axis or two",
                    name, <const char *>"weight" if op == LMMC_OP_CONV else <const char *>"window")
    start_call(call, op)
    call.inputs[0], call.attrs.conv.channel_axis = x, x.ndim - rank - 1
    set_unit_window(call)
    return LMMC_STATUS_OK


cdef lmmc_status_t conv(Call *call, Absent *absent, const lmmc_tensor_t *x,
                        const lmmc_tensor_t *weight, const lmmc_tensor_t *bias, lmmc_dims_t stride,
                        lmmc_dims_t padding, lmmc_dims_t dilation, int64_t groups) noexcept nogil:
    cdef conv_attributes_t *attrs = &call.attrs.conv
    cdef lmmc_status_t status = (
        check_arguments("conv", weight, weight)
        or start_sliding(call, LMMC_OP_CONV, "conv", x, weight.ndim - 2)
        or read_pair("conv", "stride", stride, weight.ndim - 2, 1, attrs.stride)
        or read_pair("conv", "padding", padding, weight.ndim - 2, 0, attrs.padding)
        or read_pair("conv", "dilation", dilation, weight.ndim - 2, 1, attrs.dilation))
    if not status:
        call.inputs[1], attrs.groups = weight, groups
        set_optional(call, 2, bias, absent)
    return status


cdef lmmc_status_t pool(Call *call, lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t window,
                        lmmc_dims_t stride, lmmc_dims_t padding) noexcept nogil:
    cdef conv_attributes_t *attrs = &call.attrs.conv
    cdef const char *name = "max_pool" if op == LMMC_OP_MAX_POOL else "avg_pool"
    cdef lmmc_status_t status = (
        start_sliding(call, op, name, x, window.size)
        or read_pair(name, "window", window, window.size, 1, attrs.kernel)
        or read_pair(name, "stride", stride if stride.size else window, window.size, 1,
                     attrs.stride)
        or read_pair(name, "padding", padding, window.size, 0, attrs.padding))
    attrs.method = AVERAGE_WITH_PADDING
    return status


cdef extern lmmc_status_t lmmc_conv(const lmmc_tensor_t *x, const lmmc_tensor_t *weight,
                                    const lmmc_tensor_t *bias, lmmc_dims_t stride,
                                    lmmc_dims_t padding, lmmc_dims_t dilation, int64_t groups,
                                    lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return named("conv", conv(&call, &absent, x, weight, bias, stride, padding, dilation, groups)
                 or produce(&call, out))


cdef extern lmmc_status_t lmmc_conv_into(const lmmc_tensor_t *x, const lmmc_tensor_t *weight,
                                         const lmmc_tensor_t *bias, lmmc_dims_t stride,
                                         lmmc_dims_t padding, lmmc_dims_t dilation, int64_t groups,
                                         const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    cdef Absent absent
    return named("conv", conv(&call, &absent, x, weight, bias, stride, padding, dilation, groups)
                 or store(&call, out))


cdef extern lmmc_status_t lmmc_max_pool(const lmmc_tensor_t *x, lmmc_dims_t window,
                                        lmmc_dims_t stride, lmmc_dims_t padding,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return named("max_pool", pool(&call, LMMC_OP_MAX_POOL, x, window, stride, padding)
                 or produce(&call, out))


cdef extern lmmc_status_t lmmc_max_pool_into(const lmmc_tensor_t *x, lmmc_dims_t window,
                                             lmmc_dims_t stride, lmmc_dims_t padding,
                                             const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return named("max_pool", pool(&call, LMMC_OP_MAX_POOL, x, window, stride, padding)
                 or store(&call, out))


cdef extern lmmc_status_t lmmc_avg_pool(const lmmc_tensor_t *x, lmmc_dims_t window,
                                        lmmc_dims_t stride, lmmc_dims_t padding,
                                        lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return named("avg_pool", pool(&call, LMMC_OP_RESAMPLE, x, window, stride, padding)
                 or produce(&call, out))


cdef extern lmmc_status_t lmmc_avg_pool_into(const lmmc_tensor_t *x, lmmc_dims_t window,
                                             lmmc_dims_t stride, lmmc_dims_t padding,
                                             const lmmc_tensor_t *out) noexcept nogil:
    cdef Call call
    return named("avg_pool", pool(&call, LMMC_OP_RESAMPLE, x, window, stride, padding)
                 or store(&call, out))
