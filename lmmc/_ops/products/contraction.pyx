"""The inner steps of the products that are written in Python."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.ops.matmul cimport Grouping, group_paired_axes
from lmmc._core.tensor.dtypes cimport compute_dtype
from lmmc._core.tensor.shape cimport has_shape
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch.calls cimport (
    binary, copy, dispatch, finish_view, start, ternary, view_with,
)
from lmmc._tensor.dispatch.concat cimport join
from lmmc._tensor.dtypes cimport dtype_object, parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live, new_tensor

from lmmc._ops._framework.checks import as_axis, check_one_device
from lmmc._ops.products.operand_checks import (
    as_scale, cannot_multiply, check_addend, check_not_bool, common_dtype,
)
from lmmc._ops._framework.outputs import deliver


cdef object ONE = 1  # the default scale, which suits every dtype


cdef Tensor contract(Tensor a, Tensor b, int64_t batch_axes, int64_t depth_axes,
                     lmmc_dtype_t dtype, Tensor out):
    cdef Call call
    start(&call, LMMC_OP_CONTRACT)
    call.inputs[0], call.inputs[1] = &a.descriptor, &b.descriptor
    call.attrs.product.batch_axes, call.attrs.product.depth_axes = batch_axes, depth_axes
    call.requested = dtype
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
    cdef lmmc_dtype_t code = live("dtype", input).dtype
    lmmc_promote_types(code, live("dtype", a).dtype, &code)
    lmmc_promote_types(code, live("dtype", b).dtype, &code)
    if beta is not ONE or alpha is not ONE:
        dtype = dtype_object(code)
        beta, alpha = as_scale(op, beta, dtype), as_scale(op, alpha, dtype)
        if alpha == 0:  # even NaN has no effect, on the result or on a gradient
            a, b = a.where(False, False), b.where(False, False)
    cdef Tensor total = contract(a, b, batch_axes, depth_axes, compute_dtype(code), None)
    if not has_shape(&input.descriptor, total.descriptor.ndim, total.descriptor.dims):
        check_addend(op, input, total.shape)
    if alpha != 1:
        binary(LMMC_OP_MUL, total, alpha, total)
    if beta == 1:
        binary(LMMC_OP_ADD, total, input, total)
    elif beta != 0:
        ternary(LMMC_OP_ADD_SCALED, total, input, beta, total)
    elif input.requires_grad:  # its gradient is zero
        ternary(LMMC_OP_WHERE, False, input, total, total)
    if total.descriptor.dtype != code:
        total = copy(total, code, True)
    return total if out is None else deliver(op, total, out)


cdef list components(Tensor vectors, int64_t axis, lmmc_dtype_t dtype):
    """Each contiguous, since one pass that parts them costs less than six strided products."""
    cdef Tensor part, planes = copy(vectors.movedim(axis, 0), dtype, False)
    cdef list parts = []
    cdef int i
    for i in range(3):
        part = new_tensor(planes)
        status = lmmc_tensor_select(&planes.descriptor, 0, i, &part.descriptor)
        parts.append(finish_view(part, planes, status))
    return parts


def cross_product(Tensor a not None, Tensor b not None, dim: int) -> Tensor:
    """Of the 3-vectors along an axis, rounded once."""
    cdef int64_t axis = as_axis("cross", dim, a.ndim)
    if a.descriptor.ndim != live("cross", b).ndim:
        raise cannot_multiply("cross", a, b, "their ranks differ")
    if a.descriptor.ndim == 0 or a.descriptor.dims[axis] != 3 or b.descriptor.dims[axis] != 3:
        raise cannot_multiply("cross", a, b, f"axis {axis} must have size 3 in both")
    check_not_bool("cross", a, b)
    check_one_device("cross", (a, b))
    cdef lmmc_dtype_t dtype = parse_dtype(common_dtype(a, b), LMMC_DTYPE_NONE)
    cdef list ours = components(a, axis, compute_dtype(dtype))
    cdef list theirs = components(b, axis, compute_dtype(dtype)), parts = []
    for i, j in ((1, 2), (2, 0), (0, 1)):
        part = binary(LMMC_OP_MUL, ours[i], theirs[j], None)
        parts.append(ternary(LMMC_OP_SUB_SCALED, part, ours[j], theirs[i], part))
    cdef Tensor result = join("cross", parts, axis, True, None)
    return result if result.descriptor.dtype == dtype else copy(result, dtype, False)


def add_outer(Tensor input not None, Tensor column not None, Tensor row not None,
              Tensor out: Tensor | None) -> Tensor:
    """input + column * row, in one pass."""
    return ternary(LMMC_OP_ADD_SCALED, input, row, column, out)
