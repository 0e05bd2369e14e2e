"""The primitives on quantized weights. A layout is a format's id, rows, columns, group size."""
from libc.stdint cimport int64_t

from lmmc._core.ops.attributes cimport quantized_attributes_t
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.infer cimport infer
from lmmc._core.tensor.shape cimport set_header
from lmmc._core.types cimport *
from lmmc._tensor.dispatch.calls cimport dispatch, start
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor


cdef int start_on(Call *call, lmmc_op_t op, layout, Tensor first, Tensor second) except -1:
    cdef int64_t format = layout[0], rows = layout[1], columns = layout[2], group_size = layout[3]
    start(call, op)
    call.attrs.quantized = quantized_attributes_t(format, rows, columns, group_size)
    call.inputs[0], call.inputs[1] = &first.descriptor, &second.descriptor
    return 0


def encode(layout: Sequence[int], Tensor weights not None) -> tuple[Tensor, Tensor]:
    """The codes and the scales."""
    cdef Call call
    start_on(&call, LMMC_OP_CHOOSE_SCALES, layout, weights, weights)
    cdef Tensor scales = dispatch(&call, None, None)
    start_on(&call, LMMC_OP_ENCODE_WEIGHTS, layout, weights, scales)
    return dispatch(&call, None, None), scales


def check_parts(layout: Sequence[int], Tensor codes not None, Tensor scales not None) -> None:
    """Refuses codes and scales that do not fit the layout."""
    cdef Call call
    start_on(&call, LMMC_OP_DEQUANTIZE, layout, codes, scales)
    check(infer(&call))


def decode(layout: Sequence[int], Tensor codes not None, Tensor scales not None) -> Tensor:
    """The float32 matrix."""
    cdef Call call
    start_on(&call, LMMC_OP_DEQUANTIZE, layout, codes, scales)
    return dispatch(&call, None, None)


def look_up(layout: Sequence[int], Tensor codes not None, Tensor scales not None,
            Tensor indices not None) -> Tensor:
    """The named rows of the matrix."""
    cdef Call call
    start_on(&call, LMMC_OP_QUANTIZED_EMBEDDING, layout, indices, codes)
    call.inputs[2] = &scales.descriptor
    return dispatch(&call, indices, None)


def multiply(layout: Sequence[int], Tensor codes not None, Tensor scales not None,
             Tensor input not None, transposes: bool, Tensor bias: Tensor | None = None) -> Tensor:
    """The input times the matrix or its transpose, plus the bias."""
    cdef Call call
    cdef lmmc_tensor_t no_bias
    cdef double zero = 0
    start_on(&call, LMMC_OP_QUANTIZED_LINEAR if transposes else LMMC_OP_QUANTIZED_MATMUL, layout,
             input, codes)
    call.inputs[2] = &scales.descriptor
    if bias is None:
        set_header(&no_bias, &zero, NULL, LMMC_FLOAT64, 0, LMMC_READONLY)
        call.inputs[3], call.numbers = &no_bias, 1 << 3
    else:
        call.inputs[3] = &bias.descriptor
    return dispatch(&call, input, None)
