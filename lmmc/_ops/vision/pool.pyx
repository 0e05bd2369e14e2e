"""The greatest value or the mean of each window, over one or two axes."""
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.conv_options cimport AVERAGE, AVERAGE_WITH_PADDING
from lmmc._core.types cimport *
from lmmc._ops.vision.conv_calls cimport bind_images, read_pair, start_sliding
from lmmc._tensor.dispatch.calls cimport dispatch, start
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import invalid
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.registry import nn_and_top_function, nn_function


cdef int describe_pool(str op, Call *call, Tensor input, int rank, kernel_size, stride, padding,
                       bint ceil_mode) except -1:
    read_pair(op, "kernel_size", kernel_size, rank, 1, call.attrs.conv.kernel)
    if stride is None or (isinstance(stride, (list, tuple)) and not stride):
        stride = kernel_size
    read_pair(op, "stride", stride, rank, 1, call.attrs.conv.stride)
    read_pair(op, "padding", padding, rank, 0, call.attrs.conv.padding)
    call.attrs.conv.ceil_mode = ceil_mode
    return bind_images(op, call, input, rank)


cdef object max_pool(str op, int rank, Tensor input, kernel_size, stride, padding, dilation,
                     bint ceil_mode, bint return_indices):
    cdef Call call, locating
    start_sliding(&call, LMMC_OP_MAX_POOL)
    read_pair(op, "dilation", dilation, rank, 1, call.attrs.conv.dilation)
    describe_pool(op, &call, input, rank, kernel_size, stride, padding, ceil_mode)
    values = dispatch(&call, input, None)
    if not return_indices:
        return values
    start(&locating, LMMC_OP_ARGMAX_POOL)
    locating.attrs = call.attrs
    bind_images(op, &locating, input, rank)
    return values, dispatch(&locating, input, None)


cdef Tensor avg_pool(str op, int rank, Tensor input, kernel_size, stride, padding, bint ceil_mode,
                     bint count_include_pad, divisor_override, Tensor out):
    cdef Call call
    start_sliding(&call, LMMC_OP_RESAMPLE)
    call.attrs.conv.method = AVERAGE_WITH_PADDING if count_include_pad else AVERAGE
    if divisor_override is not None:
        call.attrs.conv.divisor = as_int(op, divisor_override)
        if call.attrs.conv.divisor == 0:
            raise invalid(f"{op}: divisor_override must not be 0")
    describe_pool(op, &call, input, rank, kernel_size, stride, padding, ceil_mode)
    return dispatch(&call, input, out)


@nn_function
def max_pool1d(Tensor input not None, kernel_size: Sizes, stride: Sizes | None = None,
               padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: bool = False,
               return_indices: bool = False) -> Any:
    """The greatest value in each window of signals (N, C, L), and if asked its index."""
    return max_pool("max_pool1d", 1, input, kernel_size, stride, padding, dilation, ceil_mode,
                    return_indices)


@nn_function
def max_pool2d(Tensor input not None, kernel_size: Sizes, stride: Sizes | None = None,
               padding: Sizes = 0, dilation: Sizes = 1, ceil_mode: bool = False,
               return_indices: bool = False) -> Any:
    """The greatest value in each window of images (N, C, H, W), and if asked its flat index."""
    return max_pool("max_pool2d", 2, input, kernel_size, stride, padding, dilation, ceil_mode,
                    return_indices)


@nn_and_top_function
def avg_pool1d(Tensor input not None, kernel_size: Sizes, stride: Sizes | None = None,
               padding: Sizes = 0, ceil_mode: bool = False,
               count_include_pad: bool = True) -> Tensor:
    """The mean of each window of signals (N, C, L)."""
    return avg_pool("avg_pool1d", 1, input, kernel_size, stride, padding, ceil_mode,
                    count_include_pad, None, None)


@nn_function
def avg_pool2d(Tensor input not None, kernel_size: Sizes, stride: Sizes | None = None,
               padding: Sizes = 0, ceil_mode: bool = False, count_include_pad: bool = True,
               divisor_override: int | None = None, *, Tensor out: Tensor | None = None) -> Tensor:
    """The mean of each window of images (N, C, H, W)."""
    return avg_pool("avg_pool2d", 2, input, kernel_size, stride, padding, ceil_mode,
                    count_include_pad, divisor_override, out)
