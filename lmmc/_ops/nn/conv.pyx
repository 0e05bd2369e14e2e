"""Convolution over one or two axes."""
from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport kind_of
from lmmc._cpu.kernels cimport KIND_COMPLEX
from lmmc._core.types cimport *
from lmmc._core.ops.conv_options cimport *
from lmmc._ops.nn.conv_calls cimport *
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport dispatch
from lmmc._tensor.tensor cimport Tensor

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.registry import nn_function


cdef bint is_complex(Tensor tensor) noexcept:
    return tensor is not None and kind_of(tensor.descriptor.dtype) == KIND_COMPLEX


cdef Tensor convolve_parts(str op, int rank, Tensor input, Tensor weight, Tensor bias,
                           tuple settings):
    """A complex convolution, from four real ones."""
    dtype = input.dtype
    for tensor in (weight, bias):
        dtype = dtype if tensor is None else _ops.promote_types(dtype, tensor.dtype)
    x, w = input.to(dtype), weight.to(dtype)
    b = (None, None) if bias is None else (bias.to(dtype).real, bias.to(dtype).imag)
    return _ops.complex(convolve(op, rank, x.real, w.real, b[0], settings)
                        - convolve(op, rank, x.imag, w.imag, None, settings),
                        convolve(op, rank, x.real, w.imag, b[1], settings)
                        + convolve(op, rank, x.imag, w.real, None, settings))


cdef bint read_padding(str op, padding, int rank, Call *call) except -1:
    """Gives whether it is to keep the input's size."""
    if not isinstance(padding, str):
        read_pair(op, "padding", padding, rank, 0, call.options + PADDING)
        return False
    if padding not in ("same", "valid"):
        raise invalid(f"{op}: padding must be 'same', 'valid' or sizes, not {padding!r}")
    if padding == "same" and max(call.options[STRIDE], call.options[STRIDE + 1]) > 1:
        raise invalid(f"{op}: padding='same' needs a stride of 1")
    return padding == "same"


cdef Tensor convolve(str op, int rank, Tensor input, Tensor weight, Tensor bias, tuple settings):
    cdef Call call
    cdef Slide slide
    cdef int64_t size
    cdef int side
    if is_complex(input) or is_complex(weight) or is_complex(bias):
        return convolve_parts(op, rank, input, weight, bias, settings)
    stride, padding, dilation, groups = settings
    start_sliding(&call, LMMC_OP_CONV)
    read_pair(op, "stride", stride, rank, 1, call.options + STRIDE)
    read_pair(op, "dilation", dilation, rank, 1, call.options + DILATION)
    cdef bint keeps_size = read_padding(op, padding, rank, &call)
    call.count = parse_int("groups", groups)
    if call.count < 1:
        raise invalid(f"{op}: groups must be positive, not {groups}")

    bind_images(op, &call, input, rank)
    call.inputs[1] = &weight.descriptor
    if weight.descriptor.ndim != rank + 2:
        raise mismatch(f"{op}: needs a weight of rank {rank + 2}, not shape {tuple(weight.shape)}")
    for side in range(2):
        slide = slide_of(&call, side, side_length(call.inputs[1], rank, side))
        size = side_length(call.inputs[0], rank, side)
        if slide.taps > LARGEST_OPTION:
            raise invalid(f"{op}: a weight of shape {tuple(weight.shape)} is too large")
        if keeps_size:  # an odd element of padding goes at the end
            call.options[PADDING + side] = (slide.taps - 1) * slide.dilation // 2
        call.options[SIZE + side] = size if keeps_size else count_windows(slide, size, False)
        if call.options[SIZE + side] == 0:
            raise mismatch(f"{op}: weight {tuple(weight.shape)} at dilation {dilation} is larger "
                           f"than input {tuple(input.shape)} with padding {padding!r}")
    if bias is None:
        return dispatch_without_bias(&call, input)
    call.inputs[2] = &bias.descriptor
    return dispatch(&call, input, None)


@nn_function
def conv1d(Tensor input not None, Tensor weight not None, Tensor bias: Tensor | None = None,
           stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1,
           groups: int = 1) -> Tensor:
    """Correlates signals (N, C, L) with filters (F, C / groups, K). N may be absent."""
    return convolve("conv1d", 1, input, weight, bias, (stride, padding, dilation, groups))


@nn_function
def conv2d(Tensor input not None, Tensor weight not None, Tensor bias: Tensor | None = None,
           stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1,
           groups: int = 1) -> Tensor:
    """Correlates images (N, C, H, W) with filters (F, C / groups, KH, KW). N may be absent."""
    return convolve("conv2d", 2, input, weight, bias, (stride, padding, dilation, groups))
