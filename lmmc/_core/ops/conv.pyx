"""The shapes of convolution, pooling and resampling."""
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from lmmc._core.ops.attributes cimport conv_attributes_t
from lmmc._core.ops.call cimport optional, saturating_product, set_shape
from lmmc._core.ops.conv_options cimport (
    AVERAGE, AVERAGE_WITH_PADDING, LARGEST_OPTION, LINEAR_BETWEEN_CORNERS, Slide, slide_of,
)
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.promotion cimport infer_dtypes
from lmmc._core.tensor.shape cimport check_shape, has_shape, numel, set_header, shape_text
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail


cdef inline bint is_convolution(lmmc_op_t op) noexcept nogil:
    return op in (LMMC_OP_CONV, LMMC_OP_CONV_TRANSPOSE, LMMC_OP_CONV_WEIGHT)


cdef inline bint is_resampling(lmmc_op_t op) noexcept nogil:
    return op in (LMMC_OP_RESAMPLE, LMMC_OP_RESAMPLE_TRANSPOSE)


cdef int64_t count_of(const Call *call) noexcept nogil:
    cdef int64_t count = 1
    cdef int axis
    for axis in range(call.ndim):
        count = saturating_product(count, call.dims[axis])
    return count


cdef int64_t count_windows(Slide slide, int64_t size, bint rounds_up) noexcept nogil:
    """With the same padding at both ends. Rounding up never starts a window past the input."""
    cdef int64_t room = size + 2 * slide.padding - (slide.taps - 1) * slide.dilation - 1
    if rounds_up:
        room += slide.stride - 1
    if room < 0:
        return 0
    cdef int64_t last = room // slide.stride
    return last + (not rounds_up or last * slide.stride < size + slide.padding)


cdef lmmc_status_t check_filters(const Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef const lmmc_tensor_t *weight = call.inputs[1]
    cdef const lmmc_tensor_t *bias = optional(call, 2)
    cdef int64_t groups = call.attrs.conv.groups
    cdef int channel_axis = call.attrs.conv.channel_axis, rank = x.ndim - channel_axis + 1
    cdef const char *fault = NULL
    if weight.ndim != rank:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "needs a weight of rank %d, not shape %s", rank,
                    shape_text(weight))
    if groups < 1:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "groups must be positive, not %ld", groups)
    if max(weight.dims[2], weight.dims[rank - 1]) > LARGEST_OPTION:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "a weight of shape %s is too large",
                    shape_text(weight))
    if numel(weight) == 0:
        fault = "the weight is empty"
    elif weight.dims[0] % groups:
        fault = "the groups do not divide the filters"
    elif saturating_product(weight.dims[1], groups) != x.dims[channel_axis]:
        fault = "the input must have the weight's channels once for each group"
    if fault != NULL:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "cannot convolve shape %s with weight %s and groups=%ld: %s",
                    shape_text(x), shape_text(weight), groups, fault)
    if bias != NULL and (bias.ndim != 1 or bias.dims[0] != weight.dims[0]):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "a bias of shape %s does not fit weight %s",
                    shape_text(bias), shape_text(weight))
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_convolution(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef const lmmc_tensor_t *weight = call.inputs[1]
    cdef conv_attributes_t *attrs = &call.attrs.conv
    cdef lmmc_status_t status = check_filters(call)
    cdef Slide slide
    cdef int64_t reach
    cdef int axis, side
    if status:
        return status
    for axis in range(attrs.channel_axis + 1, x.ndim):
        side = axis - x.ndim + 2
        slide = slide_of(call, side, weight.dims[weight.ndim - 2 + side])
        if attrs.same_padding:  # an odd element of padding goes at the end
            reach = (slide.taps - 1) * slide.dilation // 2
            if slide.stride > 1 or reach > LARGEST_OPTION:
                return fail(LMMC_STATUS_INVALID_ARGUMENT,
                            "padding='same' needs a stride of 1, and must be less than 2**31")
            attrs.padding[side] = reach
            continue
        call.dims[axis] = count_windows(slide, x.dims[axis], False)
        if call.dims[axis] == 0:
            return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                        "weight %s at dilation %ld is larger than input %s with padding %ld",
                        shape_text(weight), slide.dilation, shape_text(x), slide.padding)
    call.dims[attrs.channel_axis] = weight.dims[0]
    call.work = saturating_product(count_of(call), numel(weight) // weight.dims[0])
    return LMMC_STATUS_OK


cdef lmmc_status_t infer_pool(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef const conv_attributes_t *attrs = &call.attrs.conv
    cdef Slide slide
    cdef int64_t taps = 1
    cdef int axis, side
    if x.dims[attrs.channel_axis] == 0:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "shape %s has no channels", shape_text(x))
    for axis in range(attrs.channel_axis + 1, x.ndim):
        side = axis - x.ndim + 2
        slide = slide_of(call, side, attrs.kernel[side])
        if call.op == LMMC_OP_RESAMPLE:  # whose work does not grow with its window
            slide.dilation = 1
        else:
            taps *= slide.taps
        if slide.padding > slide.taps // 2:
            return fail(LMMC_STATUS_INVALID_ARGUMENT,
                        "padding %ld is more than half of the window %ld", slide.padding,
                        slide.taps)
        call.dims[axis] = count_windows(slide, x.dims[axis], attrs.ceil_mode)
        if call.dims[axis] == 0:
            return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                        "the window %ld spans more than input %s with padding %ld", slide.taps,
                        shape_text(x), slide.padding)
    call.work = saturating_product(max(count_of(call), numel(x) // taps), max(taps, 2))
    return LMMC_STATUS_OK


cdef lmmc_status_t check_window(const Call *call, int side, bint has_windows) noexcept nogil:
    cdef const conv_attributes_t *attrs = &call.attrs.conv
    cdef Slide slide = slide_of(call, side, 1 if is_convolution(call.op) else attrs.kernel[side])
    cdef bint is_absent = side == 0 and call.ndim == attrs.channel_axis + 2
    if is_resampling(call.op):
        slide.dilation = 1
    if has_windows and (min(slide.stride, slide.dilation, slide.taps) < 1 or slide.padding < 0 or (
            is_absent and (max(slide.stride, slide.dilation, slide.taps) > 1 or slide.padding))):
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "no window has stride %ld, padding %ld, dilation %ld and size %ld here",
                    slide.stride, slide.padding, slide.dilation, slide.taps)
    if not 0 <= attrs.scale[side] < INFINITY:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "the scale cannot be %g", attrs.scale[side])
    return LMMC_STATUS_OK


cdef lmmc_status_t check_images(const Call *call, bint has_windows) noexcept nogil:
    cdef const lmmc_tensor_t *x = call.inputs[0]
    cdef int channel_axis = call.attrs.conv.channel_axis
    if channel_axis not in (0, 1) or x.ndim - channel_axis not in (2, 3):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH,
                    "shape %s is not channels, perhaps after a batch, and the spatial axes",
                    shape_text(x))
    if call.op != LMMC_OP_RESAMPLE_TRANSPOSE and not (x.dims[channel_axis + 1]
                                                      and x.dims[x.ndim - 1]):
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "shape %s has an empty spatial axis",
                    shape_text(x))
    if not <int>AVERAGE <= call.attrs.conv.method <= <int>LINEAR_BETWEEN_CORNERS:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%d is no way to resample",
                    call.attrs.conv.method)
    return check_window(call, 0, has_windows) or check_window(call, 1, has_windows)


cdef void infer_given_size(Call *call) noexcept nogil:
    cdef const lmmc_tensor_t *first = call.inputs[0]
    cdef const lmmc_tensor_t *second = call.inputs[1]
    cdef int64_t groups = max(call.attrs.conv.groups, 1)
    cdef int axis, channel_axis = call.attrs.conv.channel_axis
    for axis in range(channel_axis + 1, call.ndim):
        call.dims[axis] = call.attrs.conv.size[axis - call.ndim + 2]
    if call.op == LMMC_OP_CONV_TRANSPOSE:
        call.dims[channel_axis] = saturating_product(second.dims[1], groups)
        call.work = saturating_product(numel(first), numel(second) // max(second.dims[0], 1))
    elif call.op == LMMC_OP_CONV_WEIGHT:
        if channel_axis == 0:
            call.ndim += 1
            for axis in range(call.ndim - 1, 1, -1):
                call.dims[axis] = call.dims[axis - 1]
        call.dims[0], call.dims[1] = second.dims[channel_axis], first.dims[channel_axis] // groups
        call.work = saturating_product(count_of(call), numel(second) // max(call.dims[0], 1))
    else:
        call.work = saturating_product(max(count_of(call), numel(first)), 2)


cdef lmmc_status_t check_adjoint(Call *call, bint has_windows) noexcept nogil:
    """The op that it is the adjoint of must take its result to the output that it is given."""
    cdef const lmmc_tensor_t *output = call.inputs[call.op == LMMC_OP_CONV_WEIGHT]
    cdef lmmc_tensor_t result
    cdef Call forward = call[0]
    cdef int64_t count
    cdef lmmc_status_t status = check_shape(OPS[<int>call.op].name, call.result_dtype,
                                            lmmc_dims(call.dims, call.ndim), &count)
    if status or not has_windows:
        return status
    set_header(&result, call, NULL, call.result_dtype, call.ndim, 0)
    memcpy(result.dims, call.dims, call.ndim * sizeof(int64_t))
    forward.op = LMMC_OP_CONV if is_convolution(call.op) else LMMC_OP_RESAMPLE
    forward.inputs[call.op == LMMC_OP_CONV_WEIGHT], forward.numbers = &result, 1 << 2  # no bias
    status = infer_sizes(&forward)
    call.attrs = forward.attrs
    if status or has_shape(output, forward.ndim, forward.dims):
        return status
    return fail(LMMC_STATUS_DIMENSION_MISMATCH, "the output must have shape %s, not %s",
                dims_text(forward.dims, forward.ndim), shape_text(output))


cdef lmmc_status_t infer_sizes(Call *call) noexcept nogil:
    cdef bint has_windows = (not is_resampling(call.op)
                             or call.attrs.conv.method <= AVERAGE_WITH_PADDING)
    set_shape(call, call.inputs[0].ndim, call.inputs[0].dims)
    cdef lmmc_status_t status = check_images(call, has_windows)
    if status or call.op == LMMC_OP_CONV:
        return status or infer_convolution(call)
    if call.op in (LMMC_OP_MAX_POOL, LMMC_OP_ARGMAX_POOL, LMMC_OP_RESAMPLE) and has_windows:
        return infer_pool(call)
    if is_convolution(call.op) and call.inputs[1].ndim < 2:
        return fail(LMMC_STATUS_DIMENSION_MISMATCH, "shape %s has no spatial axis",
                    shape_text(call.inputs[1]))
    infer_given_size(call)
    return check_adjoint(call, has_windows)


cdef lmmc_status_t infer_conv(Call *call, const op_facts_t *facts) noexcept nogil:
    return infer_dtypes(call, facts) or infer_sizes(call)
