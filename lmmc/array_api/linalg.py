"""The standard's linear algebra extension."""

from collections.abc import Sequence
from typing import Any

import lmmc
from lmmc import Tensor, dtype, matmul, outer
from lmmc._errors import mismatch
from lmmc.array_api import _reductions
from lmmc.linalg import (
    LinAlgError,
    cholesky,
    det,
    eig,
    eigh,
    eigvals,
    eigvalsh,
    inv,
    matrix_power,
    matrix_rank,
    pinv,
    qr,
    slogdet,
    svd,
    svdvals,
)

__all__ = [
    "LinAlgError", "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh",
    "inv", "matmul", "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "outer",
    "pinv", "qr", "slogdet", "solve", "svd", "svdvals", "tensordot", "trace", "vecdot",
    "vector_norm",
]  # fmt: skip
__dir__ = __all__.copy


def _promoted(x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    common = lmmc.promote_types(x1.dtype, x2.dtype)
    return x1.to(common), x2.to(common)


def _along_last_axis(op: str, x1: Tensor, x2: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """Both with `axis` last. The other axes broadcast, but that one must not."""
    x1, x2 = (x.movedim(axis, -1) for x in _promoted(x1, x2))
    if x1.shape[-1:] != x2.shape[-1:]:
        raise mismatch(f"{op}: the vectors have sizes {x1.shape[-1:]} and {x2.shape[-1:]}")
    return x1, x2


def cross(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    x1, x2 = lmmc.broadcast_tensors(*_along_last_axis("cross", x1, x2, axis))
    return lmmc.linalg.cross(x1, x2).movedim(-1, axis)


def vecdot(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    x1, x2 = _along_last_axis("vecdot", x1, x2, axis)
    return (x1.conj()[..., None, :] @ x2[..., None])[..., 0, 0]


def diagonal(x: Tensor, /, *, offset: int = 0) -> Tensor:
    return x.diagonal(offset, -2, -1)


def trace(x: Tensor, /, *, offset: int = 0, dtype: dtype | None = None) -> Tensor:
    return _reductions.sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def matrix_transpose(x: Tensor, /) -> Tensor:
    return x.mT


def tensordot(
    x1: Tensor, x2: Tensor, /, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> Tensor:
    return lmmc.tensordot(*_promoted(x1, x2), dims=axes)


def solve(x1: Tensor, x2: Tensor, /) -> Tensor:
    """Only a 1-d `x2` is a vector, whereas lmmc also takes a batch of them."""
    x1, x2 = _promoted(x1, x2)
    if x2.ndim > 1 and x2.ndim == x1.ndim - 1:
        x2 = x2[None]
    return lmmc.linalg.solve(x1, x2)


def matrix_norm(x: Tensor, /, *, keepdims: bool = False, ord: Any = "fro") -> Tensor:
    return lmmc.linalg.matrix_norm(x, "fro" if ord is None else ord, keepdim=keepdims)


def vector_norm(
    x: Tensor, /, *, axis: _reductions.Axes = None, keepdims: bool = False, ord: float = 2
) -> Tensor:
    return _reductions.reduce(lmmc.linalg.vector_norm, x, axis, keepdims, ord=ord)
