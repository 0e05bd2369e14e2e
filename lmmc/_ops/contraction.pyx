"""The engine's contraction, for the products that are written in Python."""
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.call cimport Call
from lmmc._core.contraction cimport Grouping, group_paired_axes
from lmmc._tensor.arguments cimport Ints, as_dims, parse_ints
from lmmc._tensor.dispatch cimport dispatch, start, view_with
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor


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
