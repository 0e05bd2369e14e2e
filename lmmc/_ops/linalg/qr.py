"""QR factors, and the Householder reflectors that Q is the product of.

The kernels take small matrices and narrow panels of large ones, and matmul applies each panel's
reflectors to the rest.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.interop.numpy_dtypes import DOUBLE_OF
from lmmc._ops.linalg.lu_steps import expand_reflectors, find_reflectors, reflect_in_turn
from lmmc._ops.linalg.matrices import check_dtype, check_matrices, column_major, identity
from lmmc._ops.linalg.triangular import substitute, subtract_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor

SMALL_ORDER = 128  # up to this many reflectors are worked out in double precision
LEAF_SIZE = 16384  # elements, up to which reflectors are best applied one by one
PANEL_WIDTH = 64
LEAST_WIDTH = 16  # of a panel that is worth halving

Reflectors = named_result("geqrf", "a tau")
Factors = named_result("qr", "Q R")
LinalgFactors = named_result("linalg_qr", "Q R")


def reflect_at_once(panel: Tensor, tau: Tensor, target: Tensor, adjoint: bool) -> None:
    """Multiplies a column-major target in place by the panel's reflectors: I - V T V^H in all."""
    V, width = panel.clone(), panel.size(-1)
    V[..., :width, :].tril_().diagonal(0, -2, -1).fill_(1)
    Vh = V.mH
    T = substitute(tau.unsqueeze(-1) * (Vh @ V), tau.diag_embed(), upper=True, is_unit=True)
    subtract_product(target, V, (T.mH if adjoint else T) @ (target.mT @ Vh.mT).mT)


def panels(count: int, width: int = PANEL_WIDTH) -> list[tuple[int, int]]:
    return [(start, min(start + width, count)) for start in range(0, count, width)]


def factor_in_place(packed: Tensor, tau: Tensor, rows: int, columns: int) -> None:
    """Goes panel by panel, and through a panel by halves, down to what the kernel takes."""
    count = min(rows, columns)
    if rows * columns <= LEAF_SIZE or count <= LEAST_WIDTH:
        find_reflectors(packed, tau)
        return
    for start, stop in panels(count, min(PANEL_WIDTH, (count + 1) // 2)):
        panel, scales = packed[..., start:, start:stop], tau[..., start:stop]
        factor_in_place(panel, scales, rows - start, stop - start)
        if stop < columns:
            reflect_at_once(panel, scales, packed[..., start:, stop:], adjoint=True)


def working_dtype(given: dtype, count: int) -> dtype:
    return DOUBLE_OF[given] if count <= SMALL_ORDER else given


def packed_factors(op: str, A: Tensor) -> tuple[Tensor, Tensor]:
    """Perhaps in double precision."""
    shape = check_matrices(op, A)
    rows, columns = shape[-2:]
    count = min(rows, columns)
    working = working_dtype(A.dtype, count)
    packed = column_major(shape, working).copy_(A)
    tau = _ops.empty((*shape[:-2], count), dtype=working)
    factor_in_place(packed, tau, rows, columns)
    return packed, tau


def columns_of_q(packed: Tensor, tau: Tensor, columns: int) -> Tensor:
    """The first columns of the column-major reflectors' product, at least one for each."""
    shape = tuple(packed.shape)
    Q = identity((*shape[:-1], columns), packed.dtype)
    if shape[-2] * columns <= LEAF_SIZE or columns <= LEAST_WIDTH:
        expand_reflectors(packed, tau, Q)
        return Q
    for start, stop in reversed(panels(tau.size(-1))):
        panel = packed[..., start:, start:stop]
        reflect_at_once(panel, tau[..., start:stop], Q[..., start:, start:], adjoint=False)
    return Q


def factors(op: str, A: Tensor, mode: str) -> tuple[Tensor, Tensor]:
    if mode not in ("reduced", "complete", "r"):
        raise invalid(f"{op}: mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    packed, tau = packed_factors(op, A)
    given, rows = A.dtype, packed.size(-2)
    inner = rows if mode == "complete" else tau.size(-1)
    Q = A.new_empty(0) if mode == "r" else columns_of_q(packed, tau, inner)
    return Q.to(given), (packed if inner == rows else packed[..., :inner, :]).to(given).triu()


@linalg_function.delegated.on_host.named("qr")
def linalg_qr(A: Tensor, mode: str = "reduced", *, out: Sequence[Tensor] | None = None) -> Any:
    """Q with orthonormal columns and upper triangular R: 'reduced', 'complete', or just 'r'."""
    return deliver_all("linalg.qr", LinalgFactors(factors("linalg.qr", A, mode)), out)


@function_and_method.delegated.on_host
def qr(input: Tensor, some: bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
    """The older `linalg.qr`, which is reduced if `some`."""
    return deliver_all("qr", Factors(factors("qr", input, "reduced" if some else "complete")), out)


@function_and_method.delegated.on_host
def geqrf(input: Tensor, *, out: Sequence[Tensor] | None = None) -> Any:
    """R with Q's reflectors below it, and their scales, as LAPACK packs them."""
    packed, tau = packed_factors("geqrf", input)
    return deliver_all("geqrf", Reflectors((packed.to(input.dtype), tau.to(input.dtype))), out)


def check_reflectors(op: str, packed: Tensor, tau: Tensor) -> tuple[int, ...]:
    shape, scales = check_matrices(op, packed), tuple(tau.shape)
    check_dtype(op, "tau", tau, packed.dtype)
    if not scales or scales[:-1] != shape[:-2] or scales[-1] > min(shape[-2:]):
        raise mismatch(f"{op}: tau of shape {scales} does not fit reflectors of shape {shape}")
    return shape


@linalg_function.delegated.on_host
def householder_product(input: Tensor, tau: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
    op = "linalg.householder_product"
    shape = check_reflectors(op, input, tau)
    if shape[-2] < shape[-1]:
        raise mismatch(f"{op}: the matrices cannot be wider than tall, but have shape {shape}")
    given = input.dtype
    working = working_dtype(given, shape[-1])
    Q = columns_of_q(column_major(shape, working).copy_(input), tau.to(working), shape[-1])
    return deliver(op, Q.to(given), out)


@function_and_method
def orgqr(input: Tensor, input2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
    return householder_product(input, input2, out=out)


def times_q(packed: Tensor, tau: Tensor, other: Tensor, adjoint: bool) -> Tensor:
    shape = tuple(other.shape)
    product = column_major(shape, other.dtype).copy_(other)
    if shape[-2] * shape[-1] <= LEAF_SIZE:
        vectors = column_major(tuple(packed.shape), packed.dtype).copy_(packed)
        reflect_in_turn(vectors, tau, product, adjoint)
        return product
    for start, stop in panels(tau.size(-1))[:: 1 if adjoint else -1]:
        panel = packed[..., start:, start:stop]
        reflect_at_once(panel, tau[..., start:stop], product[..., start:, :], adjoint)
    return product


@function_and_method.delegated.on_host
def ormqr(
    input: Tensor,
    input2: Tensor,
    input3: Tensor,
    left: bool = True,
    transpose: bool = False,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Q or its adjoint, from what `geqrf` gives, times `input3`; or if not `left`, the reverse."""
    shape, other = check_reflectors("ormqr", input, input2), check_matrices("ormqr", input3)
    check_dtype("ormqr", "the other factor", input3, input.dtype)
    if input2.size(-1) != min(shape[-2:]):
        raise mismatch(f"ormqr: shape {shape} holds more reflectors than tau's {input2.size(-1)}")
    if shape[:-2] != other[:-2] or shape[-2] != other[-2 if left else -1]:
        raise mismatch(f"ormqr: reflectors of shape {shape} cannot multiply shape {other}")
    if left:
        return deliver("ormqr", times_q(input, input2, input3, transpose), out)
    return deliver("ormqr", times_q(input, input2, input3.mH, not transpose).mH, out)
