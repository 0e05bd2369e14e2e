"""The inner steps of the products that are written in Python."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.call cimport Call
from lmmc._core.contraction cimport Grouping, group_paired_axes
from lmmc._core.dtypes cimport compute_dtype
from lmmc._core.shape cimport has_shape
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch cimport allocate_like, binary, copy, dispatch, finish_view, start
from lmmc._tensor.dispatch cimport ternary, view_with
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor

from lmmc._ops.broadcasting import broadcast_tensors
from lmmc._ops.factors import as_scale, check_addend, common_dtype
from lmmc._ops.outputs import deliver


cdef Tensor contract(Tensor a, Tensor b, int64_t batch_axes, int64_t depth_axes,
                     lmmc_dtype_t dtype, Tensor out):
    cdef Call call
    start(&call, LMMC_OP_CONTRACT)
    call.inputs[0], call.inputs[1] = &a.descriptor, &b.descriptor
    call.axis, call.count, call.requested = batch_axes, depth_axes, dtype
    return dispatch(&call, a, out)


def contract_groups(Tensor a not None, Tensor b not None, batch_axes: int, depth_axes: int,
                    dtype: DType | None = None) -> Tensor:
    """Axes (batch, rows, depth) by (batch, depth, columns), perhaps in a wider dtype."""
    return contract(a, b, batch_axes, depth_axes, parse_dtype(dtype, LMMC_DTYPE_NONE), None)


def contract_pairs(op: str, Tensor a not None, Tensor b not None, axes_a: Any, axes_b: Any,
                   Tensor out: Tensor | None) -> Tensor:
    """The sum of products over pairs of axes, as `lmmc_contract` has it."""
    cdef bytes name = op.encode()
    cdef Ints ours, theirs
    cdef Grouping order
    parse_ints(name, axes_a, &ours)
    parse_ints(name, axes_b, &theirs)
    check(group_paired_axes(name, &a.descriptor, &b.descriptor, as_dims(&ours), as_dims(&theirs),
                            &order))
    cdef lmmc_dims_t order_a = lmmc_dims(order.a, a.descriptor.ndim)
    cdef lmmc_dims_t order_b = lmmc_dims(order.b, b.descriptor.ndim)
    return contract(view_with(lmmc_tensor_permute, a, order_a),
                    view_with(lmmc_tensor_permute, b, order_b), 0, ours.size, LMMC_DTYPE_NONE, out)


def add_contraction(op: str, Tensor input not None, Tensor a not None, Tensor b not None,
                    batch_axes: int, depth_axes: int, beta: Number, alpha: Number,
                    out: Tensor | None) -> Tensor:
    """beta * input + alpha * contract_groups(a, b), rounded once."""
    dtype = common_dtype(input, a, b)
    beta, alpha = as_scale(op, beta, dtype), as_scale(op, alpha, dtype)
    cdef lmmc_dtype_t code = parse_dtype(dtype, LMMC_DTYPE_NONE)
    cdef Tensor total = contract(a, b, batch_axes, depth_axes, compute_dtype(code), None)
    if not has_shape(&input.descriptor, total.descriptor.ndim, total.descriptor.dims):
        check_addend(op, input, total.shape)
    if alpha != 1:
        binary(LMMC_OP_MUL, total, alpha, total)
    if beta == 1:
        binary(LMMC_OP_ADD, total, input, total)
    elif beta != 0:
        ternary(LMMC_OP_ADD_SCALED, total, input, beta, total)
    if total.descriptor.dtype != code:
        total = copy(total, code, True)
    return total if out is None else deliver(op, total, out)


cdef list components(Tensor vectors, int64_t axis):
    cdef Tensor part
    cdef list parts = []
    for i in range(3):
        part = new_tensor(vectors)
        status = lmmc_tensor_select(&vectors.descriptor, axis, i, &part.descriptor)
        parts.append(finish_view(part, vectors, status))
    return parts


def cross_product(Tensor a not None, Tensor b not None, axis: int) -> Tensor:
    """Of the 3-vectors along an axis, rounded once."""
    cdef lmmc_dtype_t dtype = parse_dtype(common_dtype(a, b), LMMC_DTYPE_NONE)
    if compute_dtype(dtype) != dtype:
        return copy(cross_product(copy(a, compute_dtype(dtype), True), b, axis), dtype, True)
    cdef Tensor result = allocate_like(broadcast_tensors(a, b)[0], dtype, False)
    cdef list ours = components(a, axis), theirs = components(b, axis)
    for part, (i, j) in zip(components(result, axis), ((1, 2), (2, 0), (0, 1))):
        ternary(LMMC_OP_SUB_SCALED, binary(LMMC_OP_MUL, ours[i], theirs[j], None), ours[j],
                theirs[i], part)
    return result


def add_outer(Tensor input not None, Tensor column not None, Tensor row not None,
              Tensor out: Tensor | None) -> Tensor:
    """input + column * row, in one pass."""
    return ternary(LMMC_OP_ADD_SCALED, input, row, column, out)
