"""Describing the calls that slide a window."""
from lmmc._core.ops.conv_options cimport (
    ADAPTIVE_AVERAGE, LARGEST_OPTION, LINEAR, LINEAR_BETWEEN_CORNERS, NEAREST, NEAREST_EXACT,
    set_unit_window,
)
from lmmc._core.types cimport *
from lmmc._tensor.arguments cimport Ints, parse_any_ints, read_small_int_or_tuple
from lmmc._tensor.dispatch.calls cimport dispatch, start
from lmmc._tensor.tensor cimport live

from lmmc._errors import invalid, mismatch

cdef dict METHODS = {
    "area": ADAPTIVE_AVERAGE, "nearest": NEAREST, "nearest-exact": NEAREST_EXACT, "linear": LINEAR,
    "corners": LINEAR_BETWEEN_CORNERS,
}


cdef void start_sliding(Call *call, lmmc_op_t op) noexcept:
    start(call, op)
    set_unit_window(call)


cdef int read_pair(str op, str name, value, int rank, int64_t least, int32_t *pair) except -1:
    cdef Ints ints
    cdef int i
    if not read_small_int_or_tuple(value, &ints):
        parse_any_ints(op.encode(), value, &ints)
    if ints.size != 1 and ints.size != rank:
        raise invalid(f"{op}: {name} must be one int, or one for each spatial axis, not {value}")
    for i in range(rank):
        if not least <= ints.data[i % ints.size] <= LARGEST_OPTION:
            raise invalid(f"{op}: {name} must be from {least} to 2**31 - 1, not {value}")
        pair[2 - rank + i] = ints.data[i % ints.size]
    return 0


cdef int bind_images(str op, Call *call, Tensor input, int rank) except -1:
    call.inputs[0] = &input.descriptor
    if input.descriptor.data == NULL:
        live(op.encode(), input)
    call.attrs.conv.channel_axis = input.descriptor.ndim - rank - 1
    if call.attrs.conv.channel_axis not in (0, 1):
        raise mismatch(f"{op}: needs an input of rank {rank + 1}, or {rank + 2} with a batch, "
                       f"not shape {tuple(input.shape)}")
    if side_length(call.inputs[0], rank, 0) == 0 or side_length(call.inputs[0], rank, 1) == 0:
        raise mismatch(f"{op}: shape {tuple(input.shape)} has an empty spatial axis")
    return 0


def resample(op: str, Tensor input not None, method: str, sizes: tuple[int, ...],
             scales: tuple[float, ...] = ()) -> Tensor:
    """Resizes the last one or two axes. Scales, if given, are in inputs per output."""
    cdef Call call
    cdef int i, rank = len(sizes)
    start_sliding(&call, LMMC_OP_RESAMPLE)
    call.attrs.conv.method = METHODS[method]
    for i in range(rank):
        call.attrs.conv.scale[2 - rank + i] = scales[i] if scales else 0
        call.attrs.conv.size[2 - rank + i] = sizes[i]
    bind_images(op, &call, input, rank)
    return dispatch(&call, input, None)
