"""The reductions whose arguments or results are not the regular ones."""
from lmmc._core.api cimport *
from lmmc._core.dtypes cimport compute_dtype, kind_of
from lmmc._core.native cimport KIND_FLOAT
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch cimport assign, binary, copy, reduce
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.tensor cimport Tensor, live

from collections import namedtuple

from lmmc._errors import error, wrong_type
from lmmc._ops.registry import function_and_method

Extremes = namedtuple("Extremes", ["values", "indices"], module=__name__)


cdef inline bint widens(lmmc_dtype_t dtype, lmmc_dtype_t wider) noexcept:
    cdef lmmc_dtype_t common = LMMC_DTYPE_NONE
    lmmc_promote_types(dtype, wider, &common)
    return common == wider


cdef Tensor accumulate(lmmc_op_t op, Tensor input, dim, bint keepdim, dtype, Tensor out):
    cdef lmmc_dtype_t wanted = parse_dtype(dtype, LMMC_DTYPE_NONE)
    if not wanted and out is not None:  # as in PyTorch, a wider `out` gets all of its precision
        if (kind_of(live(lmmc_op_name(op), out).dtype) >= KIND_FLOAT
                and widens(input.descriptor.dtype, out.descriptor.dtype)):
            wanted = out.descriptor.dtype
    if wanted and wanted != live(lmmc_op_name(op), input).dtype:
        # The engine widens as it reads. Narrowing must come first, since it changes the terms.
        if not widens(input.descriptor.dtype, wanted) or compute_dtype(wanted) != wanted:
            input = copy(input, wanted, True)
    return reduce(op, input, dim, keepdim, wanted, out)


cdef int check_pair(str op, out, Tensor indices) except -1:
    """Refuses a bad second output now, before the first is written."""
    if not (isinstance(out, (tuple, list)) and len(out) == 2
            and isinstance(out[0], Tensor) and isinstance(out[1], Tensor)):
        raise wrong_type(op, "a pair of tensors as out", out)
    cdef Tensor target = out[1]
    assign(target, target)  # changes nothing, but makes the checks that any write would
    if target.descriptor.dtype != LMMC_INT64:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{op}: the output for indices must be int64, not {target.dtype}")
    if target.numel() and target.shape != indices.shape:
        raise error(LMMC_STATUS_DIMENSION_MISMATCH,
                    f"{op}: the indices have shape {tuple(indices.shape)}, "
                    f"but their output has shape {tuple(target.shape)}")
    return 0


cdef object extreme(lmmc_op_t value_op, lmmc_op_t index_op, lmmc_op_t pairwise_op, Tensor input,
                    dim, bint keepdim, other, out):
    cdef const char *op = "min" if value_op == LMMC_OP_AMIN else "max"
    if isinstance(dim, Tensor) and other is None:
        dim, other = None, dim
    if other is not None:
        if dim is not None:
            raise error(LMMC_STATUS_WRONG_TYPE, f"{op.decode()}: give dim or other, not both")
        return binary(pairwise_op, input, other, out)
    if dim is None:
        return reduce(value_op, input, None, keepdim, LMMC_DTYPE_NONE, out)
    axis = parse_int(op, dim)
    indices = reduce(index_op, input, axis, keepdim, LMMC_DTYPE_NONE, None)
    if out is None:
        return Extremes(reduce(value_op, input, axis, keepdim, LMMC_DTYPE_NONE, None), indices)
    # Either output may overlap the input, so the indices are stored last. Adding zero stores them
    # by the rules of `out=`, which a copy does not follow.
    check_pair(op.decode(), out, indices)
    values = reduce(value_op, input, axis, keepdim, LMMC_DTYPE_NONE, out[0])
    return Extremes(values, binary(LMMC_OP_ADD, indices, 0, out[1]))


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
