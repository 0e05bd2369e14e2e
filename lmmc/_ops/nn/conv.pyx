"""Convolution over one or two axes."""
from lmmc._core.ops.attributes cimport conv_attributes_t
from lmmc._core.ops.call cimport Absent, Call, set_optional
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of
from lmmc._core.types cimport *
from lmmc._ops.nn.conv_calls cimport bind_images, read_pair, start_sliding
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport dispatch
from lmmc._tensor.tensor cimport Tensor

from lmmc import _ops
from lmmc._errors import invalid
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


cdef Tensor convolve(str op, int rank, Tensor input, Tensor weight, Tensor bias, tuple settings):
    cdef Call call
    cdef Absent absent
    cdef conv_attributes_t *attrs = &call.attrs.conv
    if is_complex(input) or is_complex(weight) or is_complex(bias):
        return convolve_parts(op, rank, input, weight, bias, settings)
    stride, padding, dilation, groups = settings
    start_sliding(&call, LMMC_OP_CONV)
    read_pair(op, "stride", stride, rank, 1, attrs.stride)
    read_pair(op, "dilation", dilation, rank, 1, attrs.dilation)
    if not isinstance(padding, str):
        read_pair(op, "padding", padding, rank, 0, attrs.padding)
    elif padding in ("same", "valid"):
        attrs.same_padding = padding == "same"
    else:
        raise invalid(f"{op}: padding must be 'same', 'valid' or sizes, not {padding!r}")
    attrs.groups = parse_int("groups", groups)
    bind_images(op, &call, input, rank)
    call.inputs[1] = &weight.descriptor
    set_optional(&call, 2, NULL if bias is None else &bias.descriptor, &absent)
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
