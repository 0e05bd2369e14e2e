"""The reductions whose arguments or results are not the regular ones."""
from lmmc._core.api cimport *
from lmmc._core.dtypes cimport compute_dtype
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch cimport binary, copy, reduce
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.tensor cimport Tensor, live

from collections import namedtuple

from lmmc._ops.registry import function_and_method

Extremes = namedtuple("Extremes", ["values", "indices"], module=__name__)


cdef Tensor accumulate(lmmc_op_t op, Tensor input, dim, bint keepdim, dtype, Tensor out):
    cdef lmmc_dtype_t common, wanted = parse_dtype(dtype, LMMC_DTYPE_NONE)
    if wanted:
        # The engine widens as it reads. Narrowing must come first, since it changes the terms.
        lmmc_promote_types(live(lmmc_op_name(op), input).dtype, wanted, &common)
        if common != wanted or compute_dtype(wanted) != wanted:
            input = copy(input, wanted, True) if input.descriptor.dtype != wanted else input
    return reduce(op, input, dim, keepdim, wanted, out)


cdef object extreme(lmmc_op_t value_op, lmmc_op_t index_op, lmmc_op_t pairwise_op, Tensor input,
                    dim, bint keepdim, other, out):
    if isinstance(dim, Tensor):
        dim, other = None, dim
    if other is not None:
        return binary(pairwise_op, input, other, out)
    if dim is None:
        return reduce(value_op, input, None, keepdim, LMMC_DTYPE_NONE, out)
    axis = parse_int(lmmc_op_name(value_op), dim)
    values, indices = (None, None) if out is None else out
    indices = reduce(index_op, input, axis, keepdim, LMMC_DTYPE_NONE, indices)
    return Extremes(reduce(value_op, input, axis, keepdim, LMMC_DTYPE_NONE, values), indices)


@function_and_method
def sum(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """The sum over some axes, or all. Bool and integers give 64 bits unless `dtype` says not."""
    return accumulate(LMMC_OP_SUM, input, dim, keepdim, dtype, out)


@function_and_method
def mean(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
         dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """The mean over some axes, or all. Integers need a floating `dtype`."""
    return accumulate(LMMC_OP_MEAN, input, dim, keepdim, dtype, out)


@function_and_method
def min(Tensor input not None, dim: int | Tensor | None = None, keepdim: bool = False, *,
        other: Tensor | None = None, out: Any = None) -> Any:
    """The least element; along one axis, `(values, indices)`; with a tensor, `minimum`."""
    return extreme(LMMC_OP_AMIN, LMMC_OP_ARGMIN, LMMC_OP_MINIMUM, input, dim, keepdim, other, out)


@function_and_method
def max(Tensor input not None, dim: int | Tensor | None = None, keepdim: bool = False, *,
        other: Tensor | None = None, out: Any = None) -> Any:
    """The greatest element; along one axis, `(values, indices)`; with a tensor, `maximum`."""
    return extreme(LMMC_OP_AMAX, LMMC_OP_ARGMAX, LMMC_OP_MAXIMUM, input, dim, keepdim, other, out)
