"""QR factors, and the Householder reflectors that Q is the product of.

NumPy has these in double precision only. So it takes just small matrices and narrow panels of large
ones, and matmul, in the tensor's own dtype, applies each panel's reflectors to the rest.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops.delegated import lapack
from lmmc._ops.delegated.bridge import delegate_into
from lmmc._ops.delegated.counterparts import DOUBLE_OF
from lmmc._ops.delegated.triangular import substitute, subtract_product
from lmmc._ops.matrices import check_dtype, check_matrices, column_major, identity, zero_padded
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function_and_method, linalg_function
from lmmc._ops.results import named_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor
    from lmmc._typing import Array

SMALL_ORDER = 128  # up to this many reflectors are worked out in double precision
EXPLICIT_ORDER = 48  # up to which the quickest way to multiply by Q is to form it
PANEL_WIDTH = 64
LEAST_WIDTH = 8  # of a panel that is worth halving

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


def factor_directly(A: Tensor, shape: tuple[int, ...]) -> tuple[Tensor, Tensor]:
    """In double precision."""
    wide = DOUBLE_OF[A.dtype]
    packed = column_major(shape, wide).copy_(A)
    tau = _ops.empty((*shape[:-2], min(shape[-2:])), dtype=wide)
    if tau.numel():
        lapack.run("qr_r_raw", packed, tau)
    return packed, tau


def factor_in_place(packed: Tensor, tau: Tensor) -> None:
    """Goes panel by panel, and through a panel by halves, down to what NumPy takes directly."""
    shape, count = tuple(packed.shape), tau.size(-1)
    if shape[-2] * shape[-1] <= lapack.UNTHREADED_SIZE or count <= LEAST_WIDTH:
        packed[...], tau[...] = factor_directly(packed, shape)
        return
    for start, stop in panels(count, min(PANEL_WIDTH, (count + 1) // 2)):
        panel, scales = packed[..., start:, start:stop], tau[..., start:stop]
        factor_in_place(panel, scales)
        if stop < shape[-1]:
            reflect_at_once(panel, scales, packed[..., start:, stop:], adjoint=True)


def working_dtype(given: dtype, count: int) -> dtype:
    return DOUBLE_OF[given] if count <= SMALL_ORDER else given


def packed_factors(op: str, A: Tensor) -> tuple[Tensor, Tensor]:
    """Perhaps in double precision."""
    shape = check_matrices(op, A)
    if shape[-2] * shape[-1] <= lapack.UNTHREADED_SIZE:
        return factor_directly(A, shape)
    count = min(shape[-2:])
    packed = column_major(shape, working_dtype(A.dtype, count)).copy_(A)
    tau = packed.new_empty((*shape[:-2], count))
    factor_in_place(packed, tau)
    return packed, tau


def columns_of_q(packed: Tensor, tau: Tensor, columns: int) -> Tensor:
    """The first columns of the reflectors' product, at least one for each. Perhaps in double."""
    shape, count = tuple(packed.shape), tau.size(-1)
    if shape[-2] * columns > lapack.UNTHREADED_SIZE and columns > LEAST_WIDTH:
        Q = identity((*shape[:-1], columns), working_dtype(packed.dtype, columns))
        packed, tau = packed.to(Q.dtype), tau.to(Q.dtype)
        for start, stop in reversed(panels(count)):
            panel = packed[..., start:, start:stop]
            reflect_at_once(panel, tau[..., start:stop], Q[..., start:, start:], adjoint=False)
        return Q
    if not count == columns == shape[-1]:  # NumPy takes a reflector for each column
        packed, tau = zero_padded(packed[..., :count], 0, columns), zero_padded(tau, 0, columns)
        shape = (*shape[:-1], columns)
    wide = DOUBLE_OF[packed.dtype]
    Q = column_major(shape, wide)
    if Q.numel():
        lapack.run("qr_reduced", packed.to(wide), tau.to(wide), Q)
    return Q


def factor_and_expand(packed: Array, Q: Array) -> None:
    """Both steps in one visit to NumPy, which is most of what a small matrix costs."""
    lapack.routine("qr_reduced")(packed, lapack.routine("qr_r_raw")(packed), Q)


def factors(op: str, A: Tensor, mode: str) -> tuple[Tensor, Tensor]:
    if mode not in ("reduced", "complete", "r"):
        raise invalid(f"{op}: mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    shape, given = check_matrices(op, A), A.dtype
    rows, columns = shape[-2:]
    inner = rows if mode == "complete" or rows < columns else columns
    if mode != "r" and inner <= columns and 0 < rows * columns <= lapack.UNTHREADED_SIZE:
        packed = column_major(shape, DOUBLE_OF[given]).copy_(A)
        Q = column_major(shape[:-1] + (inner,), DOUBLE_OF[given])
        delegate_into(factor_and_expand, packed, Q)
    else:
        packed, tau = packed_factors(op, A)
        Q = A.new_empty(0) if mode == "r" else columns_of_q(packed, tau, inner)
    return Q.to(given), (packed if inner == rows else packed[..., :inner, :]).to(given).triu()


@linalg_function.named("qr")
def linalg_qr(A: Tensor, mode: str = "reduced", *, out: Sequence[Tensor] | None = None) -> Any:
    """Q with orthonormal columns and upper triangular R: 'reduced', 'complete', or just 'r'."""
    return deliver_all("linalg.qr", LinalgFactors(factors("linalg.qr", A, mode)), out)


@function_and_method
def qr(input: Tensor, some: bool = True, *, out: Sequence[Tensor] | None = None) -> Any:
    """The older `linalg.qr`, which is reduced if `some`."""
    return deliver_all("qr", Factors(factors("qr", input, "reduced" if some else "complete")), out)


@function_and_method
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


@linalg_function
def householder_product(input: Tensor, tau: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
    op = "linalg.householder_product"
    shape = check_reflectors(op, input, tau)
    if shape[-2] < shape[-1]:
        raise mismatch(f"{op}: the matrices cannot be wider than tall, but have shape {shape}")
    return deliver(op, columns_of_q(input, tau, shape[-1]).to(input.dtype), out)


@function_and_method.transparent
def orgqr(input: Tensor, input2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
    return householder_product(input, input2, out=out)


def times_q(packed: Tensor, tau: Tensor, other: Tensor, adjoint: bool) -> Tensor:
    if packed.size(-2) <= EXPLICIT_ORDER:
        Q = columns_of_q(packed, tau, packed.size(-2)).to(other.dtype)
        return (Q.mH if adjoint else Q) @ other
    product = column_major(tuple(other.shape), other.dtype).copy_(other)
    for start, stop in panels(tau.size(-1))[:: 1 if adjoint else -1]:
        panel = packed[..., start:, start:stop]
        reflect_at_once(panel, tau[..., start:stop], product[..., start:, :], adjoint)
    return product


@function_and_method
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
