"""Norms of matrices, and condition numbers."""

from __future__ import annotations

from math import inf

from lmmc._enums import Status
from lmmc._errors import error, invalid, mismatch
from lmmc._ops._framework.checks import as_axes, as_ints, as_wider_dtype, check_inexact
from lmmc._ops._framework.outputs import deliver
from lmmc._ops._framework.registry import FUNCTIONS, linalg_function
from lmmc._ops.linalg.eig_svd import svdvals
from lmmc._ops.linalg.matrices import check_matrices
from lmmc._ops.linalg.solve import inv_ex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Axes, DType, Shape


def vector_norm(input: Tensor, ord: float, dim: Axes, keepdim: bool, dtype: DType | None) -> Tensor:
    linalg: dict[str, Any] = FUNCTIONS["lmmc.linalg"]
    result: Tensor = linalg["vector_norm"](input, ord, dim, keepdim, dtype=dtype)
    return result


def extreme(op: str, magnitudes: Tensor, axis: int, is_greatest: bool) -> Tensor:
    if magnitudes.size(axis):
        return magnitudes.amax(axis, True) if is_greatest else magnitudes.amin(axis, True)
    if not is_greatest:
        raise error(Status.EMPTY_INPUT, f"{op}: an empty matrix has no norm of negative order")
    return magnitudes.sum(axis, True)


def norm_of_matrices(
    op: str,
    input: Tensor,
    ord: float | str,
    dim: Axes = (-2, -1),
    keepdim: bool = False,
    dtype: DType | None = None,
) -> Tensor:
    check_inexact(op, input)
    if input.ndim < 2:
        raise mismatch(f"{op}: expected matrices, not shape {tuple(input.shape)}")
    axes = as_axes(op, dim, input.ndim)
    if len(axes) != 2:
        raise invalid(f"{op}: a matrix has two axes, not {axes}")
    if ord == "fro":
        return vector_norm(input, 2, axes, keepdim, dtype)
    if ord in (1, -1, inf, -inf):
        summed, compared = axes if ord in (1, -1) else axes[::-1]
        sums = vector_norm(input, 1, summed, True, dtype)
        kept = extreme(op, sums, compared, ord in (1, inf))
    elif ord in (2, -2, "nuc"):
        wide = input if dtype is None else input.to(as_wider_dtype(op, input, dtype))
        S = svdvals(wide.movedim(axes, (-2, -1)))
        last = S.sum(-1, True) if ord == "nuc" else extreme(op, S, -1, ord == 2)
        kept = last.unsqueeze(-1).movedim((-2, -1), axes)
    else:
        raise invalid(f"{op}: the order must be 'fro', 'nuc', or ±1, ±2 or ±inf, not {ord!r}")
    return kept if keepdim else kept.squeeze(axes)


@linalg_function
def matrix_norm(
    input: Tensor,
    ord: float | str = "fro",
    dim: Shape = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """A norm of each matrix: 'fro', 'nuc', or of order 1, 2 or inf, or the negative of one."""
    op = "linalg.matrix_norm"
    return deliver(op, norm_of_matrices(op, input, ord, dim, keepdim, dtype), out)


@linalg_function
def norm(
    input: Tensor,
    ord: float | str | None = None,
    dim: Axes = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`vector_norm` over one axis, or `matrix_norm` over two. By default, the 2-norm of all."""
    count = input.ndim if dim is None else len(as_ints("linalg.norm", dim))
    if count not in (1, 2) and (ord is not None or dim is not None):
        raise invalid(f"linalg.norm: expected one axis or two, not {count}")
    if ord is not None and count == 2:
        axes = (0, 1) if dim is None else dim
        result = norm_of_matrices("linalg.norm", input, ord, axes, keepdim, dtype)
    elif isinstance(ord, str):
        raise invalid(f"linalg.norm: order {ord!r} needs two axes")
    else:
        result = vector_norm(input, 2 if ord is None else ord, dim, keepdim, dtype)
    return deliver("linalg.norm", result, out)


@linalg_function
def cond(input: Tensor, p: float | str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The norm of each matrix times that of its inverse, in the 2-norm by default."""
    op = "linalg.cond"
    if 0 in check_matrices(op, input)[-2:] and not isinstance(p, str):
        result = norm_of_matrices(op, input, 2 if p is None else abs(p))
    elif p is None or p in (2, -2):
        S = svdvals(input)
        result = S[..., -1] / S[..., 0] if p == -2 else S[..., 0] / S[..., -1]
    else:
        inverse = inv_ex(input).inverse
        is_undefined = inverse.isnan().any((-2, -1))
        inverse_norm = norm_of_matrices(
            op, inverse.masked_fill(is_undefined[..., None, None], 0), p
        )
        result = (norm_of_matrices(op, input, p) * inverse_norm).masked_fill(is_undefined, inf)
    return deliver(op, result, out)
