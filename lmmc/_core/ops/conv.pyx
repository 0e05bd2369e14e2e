"""Ops that slide a window over spatial axes: their shapes, and which runner takes each."""
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport saturating_product, set_shape
from lmmc._core.ops.infer cimport infer_dtypes
from lmmc._cpu.kernels cimport fail
from lmmc._core.tensor.shape cimport numel, shape_text
from lmmc._core.types cimport *
from lmmc._cpu.conv.conv_backward cimport run_transposed_convolution, run_weight_convolution
from lmmc._cpu.conv.conv cimport run_convolution
from lmmc._core.ops.conv_options cimport SIZE, count_windows, slide_of
from lmmc._cpu.conv.depthwise_pool cimport run_max_pool
from lmmc._cpu.conv.resample cimport run_resampling


cdef int64_t count_of(const Call *call) noexcept nogil:
    cdef int64_t count = 1
    cdef int axis
    for axis in range(call.ndim):
        count = saturating_product(count, call.dims[axis])
    return count


cdef lmmc_status_t infer_convolution(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef const lmmc_tensor_t *weight = call.inputs[1]
    cdef const lmmc_tensor_t *bias = call.inputs[2]
    cdef const char *fault = NULL
    if numel(weight) == 0:
        fault = "the weight is empty"
    elif weight.dims[0] % call.count:
        fault = "the groups do not divide the filters"
    elif saturating_product(weight.dims[1], call.count) != x.dims[call.axis]:
        fault = "the input must have the weight's channels once for each group"
    if fault != NULL:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "cannot convolve shape %s with weight %s and groups=%lld: %s",
                    shape_text(x), shape_text(weight), <long long>call.count, fault)
    if not call.numbers and (bias.ndim != 1 or bias.dims[0] != weight.dims[0]):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "a bias of shape %s does not fit weight %s",
                    shape_text(bias), shape_text(weight))
    call.dims[call.axis] = weight.dims[0]
    call.work = saturating_product(count_of(call), numel(weight) // weight.dims[0])
    return LMMC_STATUS_OK


cdef void infer_adjoint(Call *call) noexcept nogil:
    """Only gradient rules make these calls, from a convolution that was checked."""
    cdef const lmmc_tensor_t *first = call.inputs[0]
    cdef const lmmc_tensor_t *second = call.inputs[1]
    cdef int axis
    if call.op == LMMC_OP_CONV_TRANSPOSE:
        call.dims[call.axis] = second.dims[1] * call.count
        call.work = saturating_product(numel(first), numel(second) // second.dims[0])
        return
    if call.axis == 0:
        call.ndim += 1
        for axis in range(call.ndim - 1, 1, -1):
            call.dims[axis] = call.dims[axis - 1]
    call.dims[0], call.dims[1] = second.dims[call.axis], first.dims[call.axis] // call.count
    call.work = saturating_product(count_of(call), numel(second) // call.dims[0])


cdef lmmc_status_t infer_window(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef bint is_max_pool = call.op in (LMMC_OP_MAX_POOL, LMMC_OP_ARGMAX_POOL)
    cdef int64_t size, taps = 1
    cdef int axis, side
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    set_shape(call, x.ndim, x.dims)
    for axis in range(call.axis + 1, x.ndim):
        side = axis - x.ndim + 2
        size = call.options[SIZE + side]
        if is_max_pool:
            taps *= size
            size = count_windows(slide_of(call, side, size), x.dims[axis], call.count)
        call.dims[axis] = size
    if call.op == LMMC_OP_CONV:
        return infer_convolution(call)
    if facts.arity == 2:
        infer_adjoint(call)
    else:
        call.work = saturating_product(max(count_of(call), numel(x) // taps), max(taps, 2))
    return LMMC_STATUS_OK


cdef lmmc_status_t run_window(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    if call.op == LMMC_OP_CONV:
        return run_convolution(call, out)
    if call.op == LMMC_OP_CONV_TRANSPOSE:
        return run_transposed_convolution(call, out)
    if call.op == LMMC_OP_CONV_WEIGHT:
        return run_weight_convolution(call, out)
    if call.op in (LMMC_OP_MAX_POOL, LMMC_OP_ARGMAX_POOL):
        return run_max_pool(call, out)
    return run_resampling(call, out)
