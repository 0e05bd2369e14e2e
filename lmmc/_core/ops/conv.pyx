"""The shapes of convolution, pooling and resampling."""
from libc.stdint cimport int64_t

from lmmc._core.ops.attributes cimport conv_attributes_t
from lmmc._core.ops.call cimport optional, saturating_product, set_shape
from lmmc._core.ops.conv_options cimport AVERAGE_WITH_PADDING, LARGEST_OPTION, Slide, slide_of
from lmmc._core.ops.promotion cimport infer_dtypes
from lmmc._core.tensor.shape cimport numel, shape_text
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail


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


cdef void infer_given_size(Call *call) noexcept nogil:
    """Only gradient rules call the adjoints, from an op that was checked."""
    cdef const lmmc_tensor_t *first = call.inputs[0]
    cdef const lmmc_tensor_t *second = call.inputs[1]
    cdef int64_t groups = call.attrs.conv.groups
    cdef int axis, channel_axis = call.attrs.conv.channel_axis
    for axis in range(channel_axis + 1, call.ndim):
        call.dims[axis] = call.attrs.conv.size[axis - call.ndim + 2]
    if call.op == LMMC_OP_CONV_TRANSPOSE:
        call.dims[channel_axis] = second.dims[1] * groups
        call.work = saturating_product(numel(first), numel(second) // second.dims[0])
    elif call.op == LMMC_OP_CONV_WEIGHT:
        if channel_axis == 0:
            call.ndim += 1
            for axis in range(call.ndim - 1, 1, -1):
                call.dims[axis] = call.dims[axis - 1]
        call.dims[0], call.dims[1] = second.dims[channel_axis], first.dims[channel_axis] // groups
        call.work = saturating_product(count_of(call), numel(second) // call.dims[0])
    else:
        call.work = saturating_product(max(count_of(call), numel(first)), 2)


cdef lmmc_status_t infer_conv(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef lmmc_status_t status = infer_dtypes(call, facts)
    if status:
        return status
    set_shape(call, call.inputs[0].ndim, call.inputs[0].dims)
    if call.op == LMMC_OP_CONV:
        return infer_convolution(call)
    if call.op in (LMMC_OP_MAX_POOL, LMMC_OP_ARGMAX_POOL) or (
            call.op == LMMC_OP_RESAMPLE and call.attrs.conv.method <= AVERAGE_WITH_PADDING):
        return infer_pool(call)
    infer_given_size(call)
    return LMMC_STATUS_OK
