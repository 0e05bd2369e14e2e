"""Carries out an inferred call: allocates or checks the output, settles overlap, and runs it."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.backend cimport backend_of, run_on_cpu
from lmmc._core.ops.call cimport Call, is_elementwise, start_call
from lmmc._core.ops.facts cimport FAMILY_ELEMENTWISE, FAMILY_SCAN, OPS, op_facts_t
from lmmc._core.ops.infer cimport infer, shape_of_extra
from lmmc._core.ops.nn cimport is_channel_norm, set_channels_last_strides
from lmmc._core.tensor.device cimport goes_to, refuse_devices
from lmmc._core.tensor.dtypes cimport kind_of, name_of
from lmmc._core.tensor.lifetime cimport allocate_on
from lmmc._core.tensor.overlap cimport check_distinct_elements, coincides, may_overlap
from lmmc._core.tensor.shape cimport (
    broadcast_stride, can_broadcast, check_arguments, check_writable, has_shape, is_contiguous,
    magnitude, numel, shape_text,
)
from lmmc._core.tensor.storage cimport mark_written
from lmmc._runtime.error cimport dims_text, fail


cdef int compare_axes(const Call *call, int axis, int other) noexcept nogil:
    """Which of two axes, counted from the end, the first input with an opinion keeps inside."""
    cdef int64_t ours, theirs
    cdef int i
    for i in range(OPS[<int>call.op].arity):
        ours = magnitude(broadcast_stride(call.inputs[i], axis))
        theirs = magnitude(broadcast_stride(call.inputs[i], other))
        if ours and theirs and ours != theirs:
            return -1 if ours < theirs else 1
    return 0


cdef void follow_inputs(const Call *call, lmmc_tensor_t *out) noexcept nogil:
    """Nests a new tensor's axes as the inputs nest theirs."""
    cdef int order[LMMC_MAX_RANK]  # innermost first
    cdef int axis, position, inner, verdict
    for axis in range(out.ndim):
        order[axis], position = axis, axis
        for inner in range(axis - 1, -1, -1):
            verdict = compare_axes(call, axis, order[inner])
            if verdict > 0:
                break
            if verdict < 0:
                order[position], order[inner], position = order[inner], axis, inner
    cdef int64_t stride = 1
    for position in range(out.ndim):
        axis = out.ndim - 1 - order[position]
        out.strides[axis] = stride
        stride *= max(out.dims[axis], 1)


cdef void order_like_inputs(const Call *call, lmmc_tensor_t *out) noexcept nogil:
    if call.keeps_order and call.ndim > 1 and is_elementwise(call.op) and not call.is_flat:
        follow_inputs(call, out)
    elif (call.keeps_order and is_channel_norm(call.op) and call.inputs[0].strides[1] == 1
          and not is_contiguous(call.inputs[0])):
        set_channels_last_strides(out)


cdef inline lmmc_status_t make_result(const Call *call, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = allocate_on(OPS[<int>call.op].name, call.device, call.result_dtype,
                                            lmmc_dims(call.dims, call.ndim), False, out)
    if not status and call.keeps_order and call.ndim > 1:
        order_like_inputs(call, out)
    return status


cdef lmmc_status_t allocate_result(const Call *call, lmmc_tensor_t *out) noexcept nogil:
    return make_result(call, out)


cdef inline lmmc_status_t run(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_device_t device = out.device or call.device
    if device == LMMC_DEVICE_CPU:
        return run_on_cpu(call, out)
    return backend_of(device).run(call, out)


cdef lmmc_status_t run_with_extra(const Call *call, lmmc_tensor_t *out) noexcept nogil:
    cdef int64_t dims[LMMC_MAX_RANK]
    cdef lmmc_dtype_t dtype = shape_of_extra(call, dims)
    cdef lmmc_status_t status = allocate_on(OPS[<int>call.op].name, call.device, dtype,
                                            lmmc_dims(dims, call.ndim), False, &out[1])
    if status:
        return status
    status = run(call, out)
    if status:
        lmmc_tensor_destroy(&out[1])
    return status


cdef lmmc_status_t execute(const Call *call, lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = make_result(call, out)
    if status:
        return status
    status = run(call, out) if call.result_count == 1 else run_with_extra(call, out)
    if status:
        lmmc_tensor_destroy(out)
    return status


cdef lmmc_status_t check_output_fits(const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims,
                                     const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = check_arguments(op, out, out) or check_writable(op, out)
    if status:
        return status
    if not has_shape(out, dims.size, dims.data):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "%s: the result has shape %s, but the output has shape %s",
                    op, dims_text(dims.data, dims.size), shape_text(out))
    if kind_of(dtype) > kind_of(out.dtype):
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: a %s result cannot be stored in %s",
                    op, name_of(dtype), name_of(out.dtype))
    return check_distinct_elements(op, out)


cdef lmmc_status_t check_output_device(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef int i
    for i in range(0 if call.device == out.device else OPS[<int>call.op].arity):
        if not goes_to(call.inputs[i], out.device):
            return refuse_devices(OPS[<int>call.op].name, call.inputs[i].device, out.device)
    return LMMC_STATUS_OK


cdef lmmc_status_t check_output(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const char *op = OPS[<int>call.op].name
    if call.op != LMMC_OP_COPY:
        return (check_output_fits(op, call.result_dtype, lmmc_dims(call.dims, call.ndim), out)
                or check_output_device(call, out))
    cdef lmmc_status_t status = check_arguments(op, out, out) or check_writable(op, out)
    if status:
        return status
    if not can_broadcast(call.ndim, call.dims, out):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "copy: shape %s does not broadcast to the target's shape %s",
                    dims_text(call.dims, call.ndim), shape_text(out))
    # A fill may write an address twice.
    return check_distinct_elements(op, out) if call.ndim else LMMC_STATUS_OK


cdef bint can_write_directly(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef const op_facts_t *facts = &OPS[<int>call.op]
    cdef int i
    # Elementwise staging converts on the way out, but it would skip a half type's rounding.
    if out.dtype != call.result_dtype and not (is_elementwise(call.op)
                                               and call.kernel_dtype == call.result_dtype):
        return False
    for i in range(facts.arity):
        if facts.family in (FAMILY_ELEMENTWISE, FAMILY_SCAN) or (facts.updates and i == 0):
            if coincides(call.inputs[i], out):
                continue
        if not call.numbers >> i & 1 and may_overlap(call.inputs[i], out):
            return False
    return True


cdef lmmc_status_t copy_into(const lmmc_tensor_t *source, const lmmc_tensor_t *out) noexcept nogil:
    cdef Call copy
    start_call(&copy, LMMC_OP_COPY)
    copy.inputs[0], copy.requested = source, out.dtype
    infer(&copy)
    copy.is_flat = copy.is_flat and has_shape(out, copy.ndim, copy.dims)
    copy.work = numel(out)
    return run(&copy, out)


cdef lmmc_status_t execute_into(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef lmmc_status_t status = check_output(call, out)
    if status:
        return status
    if call.op == LMMC_OP_COPY and call.inputs[0].dtype == out.dtype and coincides(call.inputs[0],
                                                                                   out):
        pass  # as in `a[i] += b`, whose last step assigns a view to itself
    elif not can_write_directly(call, out):
        status = execute_and_copy(call, out)
    elif call.op == LMMC_OP_COPY:
        status = copy_into(call.inputs[0], out)
    else:
        status = run(call, out)
    if not status:
        mark_written(out)
    return status
