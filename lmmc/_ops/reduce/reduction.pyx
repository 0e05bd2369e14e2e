"""The reductions whose arguments or results are not the regular ones."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport KIND_COMPLEX, KIND_FLOAT, compute_dtype, kind_of, widens
from lmmc._core.tensor.shape cimport axes_to_mask
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport binary, copy, dispatch_for_both, reduce, start, ternary
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error, wrong_type
from lmmc._ops._framework.outputs import deliver_all
from lmmc._ops._framework.registry import function_and_method
from lmmc._ops._framework.results import named_result


cdef object Least = named_result("min", "values indices")
cdef object Greatest = named_result("max", "values indices")


cdef Tensor accumulate(lmmc_op_t op, Tensor input, dim, bint keepdim, dtype, Tensor out):
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, LMMC_DTYPE_NONE)
    if not wanted and out is not None:  # as in PyTorch, a wider `out` gets all of its precision
        if (kind_of(live(lmmc_op_name(op), out).dtype) >= KIND_FLOAT
                and widens(live(lmmc_op_name(op), input).dtype, out.descriptor.dtype)):
            wanted = out.descriptor.dtype
    if wanted and wanted != live(lmmc_op_name(op), input).dtype:
        # The engine widens as it reads. Narrowing must come first, since it changes the terms.
        if not widens(input.descriptor.dtype, wanted) or compute_dtype(wanted) != wanted:
            input = copy(input, wanted, True)
    return reduce(op, input, dim, keepdim, wanted, out)


cdef Tensor test_truth(lmmc_op_t op, Tensor input, dim, bint keepdim, Tensor out):
    if isinstance(dim, (tuple, list)) and not dim:  # no axes, where other reductions take all
        result = binary(LMMC_OP_NE, input, 0, out)
    else:
        result = reduce(op, input, dim, keepdim, LMMC_DTYPE_NONE, out)
    if out is None and input.descriptor.dtype == LMMC_UINT8:  # PyTorch's masks were once bytes
        return copy(result, LMMC_UINT8, True)
    return result


cdef tuple indices_and_values(lmmc_op_t op, Tensor input, int64_t axis, bint keepdim):
    cdef const char *name = lmmc_op_name(op)
    cdef Call call
    start(&call, op)
    call.inputs[0], call.attrs.reduction.keepdim = live(name, input), keepdim
    check(axes_to_mask(name, lmmc_dims(&axis, 1), input.descriptor.ndim,
                       &call.attrs.reduction.axes))
    return dispatch_for_both(&call, input)


cdef object extreme(lmmc_op_t value_op, lmmc_op_t index_op, lmmc_op_t pairwise_op, Tensor input,
                    dim, bint keepdim, other, out):
    cdef const char *op = "min" if value_op == LMMC_OP_AMIN else "max"
    if isinstance(dim, Tensor) and other is None and not keepdim:
        dim, other = None, dim
    if dim is None and out is not None and not isinstance(out, Tensor):
        raise wrong_type(op.decode(), "a Tensor as out", out)
    if other is not None:
        if dim is not None:
            raise error(LMMC_STATUS_WRONG_TYPE, f"{op.decode()}: give dim or other, not both")
        return binary(pairwise_op, input, other, out)
    if dim is None:
        return reduce(value_op, input, None, keepdim, LMMC_DTYPE_NONE, out)
    indices, values = indices_and_values(index_op, input, parse_int(op, dim), keepdim)
    results = (Least if value_op == LMMC_OP_AMIN else Greatest)((values, indices))
    return results if out is None else deliver_all(op.decode(), results, out)


@function_and_method
def sum(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """The sum over some axes, or all. Bool and integers give 64 bits unless `dtype` says not."""
    return accumulate(LMMC_OP_SUM, input, dim, keepdim, dtype, out)


@sum.add_shortcut
def sum_of_all(Tensor input not None):
    return reduce(LMMC_OP_SUM, input, None, False, LMMC_DTYPE_NONE, None)


@function_and_method
def mean(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
         dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """The mean over some axes, or all. Integers need a floating `dtype`."""
    return accumulate(LMMC_OP_MEAN, input, dim, keepdim, dtype, out)


@function_and_method
def nansum(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
           dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """`sum`, with NaN taken as zero."""
    cdef lmmc_dtype_t stored = input.descriptor.dtype
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, stored if out is None else out.descriptor.dtype)
    # The kernels are for real floats, and a conversion to bool would make NaN true.
    if kind_of(stored) <= kind_of(wanted) < KIND_COMPLEX:
        return accumulate(LMMC_OP_NANSUM, input, dim, keepdim, dtype, out)
    numbers = ternary(LMMC_OP_WHERE, binary(LMMC_OP_EQ, input, input, None), input, False, None)
    return accumulate(LMMC_OP_SUM, numbers, dim, keepdim, dtype, out)


@function_and_method
def prod(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
         dtype: DType | None = None, Tensor out: Tensor | None = None) -> Tensor:
    """The product over some axes, or all. Its dtype is that of `sum`."""
    return accumulate(LMMC_OP_PROD, input, dim, keepdim, dtype, out)


@function_and_method
def all(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """Whether every element is non-zero, over some axes or all. uint8 gives uint8."""
    return test_truth(LMMC_OP_ALL, input, dim, keepdim, out)


@function_and_method
def any(Tensor input not None, dim: Axes = None, keepdim: bool = False, *,
        Tensor out: Tensor | None = None) -> Tensor:
    """Whether some element is non-zero, over some axes or all. uint8 gives uint8."""
    return test_truth(LMMC_OP_ANY, input, dim, keepdim, out)


@function_and_method
def count_nonzero(Tensor input not None, dim: Axes = None) -> Tensor:
    """How many elements are non-zero, over some axes or all."""
    return reduce(LMMC_OP_COUNT_NONZERO, input, dim, False, LMMC_DTYPE_NONE, None)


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
