"""Convolution over one or two axes."""
from lmmc._core.ops.attributes cimport conv_attributes_t
from lmmc._core.ops.call cimport Absent, Call, set_optional
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, kind_of
from lmmc._core.types cimport *
from lmmc._ops.vision.conv_calls cimport bind_images, read_pair, start_sliding
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport dispatch
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.registry import nn_and_top_function
from lmmc._ops.vision.operands import by_parts


cdef bint is_complex(Tensor tensor) noexcept:
    return tensor is not None and kind_of(tensor.descriptor.dtype) == KIND_COMPLEX


cdef Tensor convolve_complex(str op, int rank, Tensor input, Tensor weight, Tensor bias,
                             tuple settings):
    return by_parts(lambda x, w, b: convolve(op, rank, x, w, b, settings), input, weight, bias)


cdef Tensor convolve(str op, int rank, Tensor input, Tensor weight, Tensor bias, tuple settings):
    cdef Call call
    cdef Absent absent
    cdef conv_attributes_t *attrs = &call.attrs.conv
    if is_complex(input) or is_complex(weight) or is_complex(bias):
        return convolve_complex(op, rank, input, weight, bias, settings)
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


@nn_and_top_function
def conv1d(Tensor input not None, Tensor weight not None, Tensor bias: Tensor | None = None,
           stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1,
           groups: int = 1) -> Tensor:
    """Correlates signals (N, C, L) with filters (F, C / groups, K). N may be absent."""
    return convolve("conv1d", 1, input, weight, bias, (stride, padding, dilation, groups))


@nn_and_top_function
def conv2d(Tensor input not None, Tensor weight not None, Tensor bias: Tensor | None = None,
           stride: Sizes = 1, padding: Sizes | str = 0, dilation: Sizes = 1,
           groups: int = 1) -> Tensor:
    """Correlates images (N, C, H, W) with filters (F, C / groups, KH, KW). N may be absent."""
    return convolve("conv2d", 2, input, weight, bias, (stride, padding, dilation, groups))


@nn_and_top_function
def conv_tbc(Tensor input not None, Tensor weight not None, Tensor bias not None,
             pad: int = 0) -> Tensor:
    """`conv1d` of signals (L, N, C) with filters (K, C, F), which gives (L, N, F)."""
    if input.ndim != 3 or weight.ndim != 3:
        raise mismatch(f"conv_tbc: needs an input and a weight of rank 3, not shapes "
                       f"{tuple(input.shape)} and {tuple(weight.shape)}")
    settings = 1, parse_int("pad", pad), 1, 1
    result = convolve("conv_tbc", 1, input.permute(1, 2, 0), weight.transpose(0, 2), bias, settings)
    return result.permute(2, 0, 1).contiguous()
