"""Describing the calls that slide a window, and remaking them for gradients."""
from libc.string cimport memcpy

from lmmc._core.ops.call cimport MAX_OPTIONS
from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.tensor.shape cimport set_header
from lmmc._core.types cimport *
from lmmc._core.ops.conv_options cimport *
from lmmc._tensor.arguments cimport Ints, parse_any_ints, read_small_int_or_tuple
from lmmc._tensor.dispatch.calls cimport dispatch, start
from lmmc._tensor.tensor cimport live

from lmmc._errors import invalid, mismatch

cdef dict METHODS = {
    "area": ADAPTIVE_AVERAGE, "nearest": NEAREST, "nearest-exact": NEAREST_EXACT, "linear": LINEAR,
    "corners": LINEAR_BETWEEN_CORNERS,
}


cdef void start_sliding(Call *call, lmmc_op_t op) noexcept:
    cdef int i
    start(call, op)
    call.count, call.parameter = 0, 0
    for i in range(MAX_OPTIONS):
        call.options[i] = 1
    call.options[PADDING] = call.options[PADDING + 1] = 0


cdef int read_pair(str op, str name, value, int rank, int64_t least, int64_t *pair) except -1:
    cdef Ints ints
    cdef int i
    if not read_small_int_or_tuple(value, &ints):
        parse_any_ints(op.encode(), value, &ints)
    if ints.size != 1 and ints.size != rank:
        raise invalid(f"{op}: {name} must be one int, or one for each spatial axis, not {value}")
    for i in range(rank):
        pair[2 - rank + i] = ints.data[i % ints.size]
        if not least <= pair[2 - rank + i] <= LARGEST_OPTION:
            raise invalid(f"{op}: {name} must be from {least} to 2**31 - 1, not {value}")
    return 0


cdef int bind_images(str op, Call *call, Tensor input, int rank) except -1:
    call.inputs[0] = &input.descriptor
    if input.descriptor.data == NULL:
        live(op.encode(), input)
    call.axis = input.descriptor.ndim - rank - 1
    if call.axis not in (0, 1):
        raise mismatch(f"{op}: needs an input of rank {rank + 1}, or {rank + 2} with a batch, "
                       f"not shape {tuple(input.shape)}")
    if side_length(call.inputs[0], rank, 0) == 0 or side_length(call.inputs[0], rank, 1) == 0:
        raise mismatch(f"{op}: shape {tuple(input.shape)} has an empty spatial axis")
    return 0


cdef Tensor dispatch_without_bias(Call *call, Tensor like):
    cdef Scalar zero
    cdef lmmc_tensor_t absent
    zero.boolean = False
    set_header(&absent, &zero, NULL, LMMC_BOOL, 0, LMMC_READONLY)
    call.inputs[2], call.numbers = &absent, 1 << 2
    return dispatch(call, like, None)


def resample(op: str, Tensor input not None, method: str, sizes: tuple[int, ...],
             scales: tuple[float, ...] = ()) -> Tensor:
    """Resizes the last one or two axes. Scales, if given, are in inputs per output."""
    cdef Call call
    cdef double scale
    cdef int i, rank = len(sizes)
    start_sliding(&call, LMMC_OP_RESAMPLE)
    call.count = METHODS[method]
    call.options[SCALE] = 0
    for i in range(rank):
        scale = scales[i] if scales else 0
        memcpy(&call.options[SCALE + 2 - rank + i], &scale, sizeof(double))
        call.options[SIZE + 2 - rank + i] = sizes[i]
    bind_images(op, &call, input, rank)
    return dispatch(&call, input, None)


def slide_again(op: int, Tensor first not None, Tensor second: Tensor | None, axis: int, count: int,
                options: tuple[int, ...], shape: Shape | None = None,
                parameter: float = 0) -> Tensor:
    """Another op with the settings of a call that was made, and a result of this shape if given."""
    cdef Call call
    cdef int i
    start_sliding(&call, op)
    call.axis, call.count, call.parameter, call.options = axis, count, parameter, options
    if shape is not None:
        for i in range(1, first.descriptor.ndim - call.axis):
            call.options[SIZE + 2 - i] = shape[-i]
    call.inputs[0] = &first.descriptor
    if second is not None:
        call.inputs[1] = &second.descriptor
    if call.op == LMMC_OP_CONV:
        return dispatch_without_bias(&call, first)
    return dispatch(&call, first, None)
