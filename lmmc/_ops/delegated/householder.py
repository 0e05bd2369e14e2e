"""QR factors, and the Householder reflectors that Q is the product of.

NumPy has these in double precision only. So it takes just small matrices and narrow panels of large
ones, and matmul, in the tensor's own dtype, applies each panel's reflectors to the rest.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops.delegated import lapack
from lmmc._ops.delegated.triangular import back_substitute
from lmmc._ops.matrices import (
    DOUBLE_OF,
    check_dtype,
    check_matrices,
    column_major,
    identity,
    zero_padded,
)
from lmmc._ops.outputs import deliver, deliver_all
from lmmc._ops.registry import function_and_method, linalg_function
from lmmc._ops.results import named_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.tensor import Tensor

SMALL_ORDER = 128
PANEL_WIDTH = 48

Reflectors = named_result("geqrf", "a tau")
Factors = named_result("qr", "Q R")
LinalgFactors = named_result("linalg_qr", "Q R")


def reflect_at_once(panel: Tensor, tau: Tensor, target: Tensor, adjoint: bool) -> None:
    """Multiplies the target in place by the panel's reflectors, whose product is I - V T V^H."""
    V = panel.tril()
    V.diagonal(0, -2, -1).fill_(1)
    Vh = V.mH
    T = back_substitute(tau.unsqueeze(-1) * (Vh @ V), tau.diag_embed(), is_unit=True)
    target -= V @ ((T.mH if adjoint else T) @ (Vh @ target))


def panels(count: int) -> list[tuple[int, int]]:
    return [(start, min(start + PANEL_WIDTH, count)) for start in range(0, count, PANEL_WIDTH)]


def factor_directly(A: Tensor) -> tuple[Tensor, Tensor]:
    shape, wide = tuple(A.shape), DOUBLE_OF[A.dtype]
    packed = column_major(shape, wide).copy_(A)
    tau = _ops.empty((*shape[:-2], min(shape[-2:])), dtype=wide)
    if tau.numel():
        lapack.run("qr_r_raw", packed, tau)
    return packed.to(A.dtype), tau.to(A.dtype)


def packed_factors(op: str, A: Tensor) -> tuple[Tensor, Tensor]:
    shape = check_matrices(op, A)
    count = min(shape[-2:])
    if count <= SMALL_ORDER:
        return factor_directly(A)
    packed, tau = A.clone(), _ops.empty(*shape[:-2], count, dtype=A.dtype)
    for start, stop in panels(count):
        panel, scales = factor_directly(packed[..., start:, start:stop])
        packed[..., start:, start:stop], tau[..., start:stop] = panel, scales
        reflect_at_once(panel, scales, packed[..., start:, stop:], adjoint=True)
    return packed, tau


def columns_of_q(packed: Tensor, tau: Tensor, columns: int) -> Tensor:
    """The first columns of the reflectors' product, no fewer than there are reflectors."""
    *outer, width = packed.shape
    shape, count = (*outer, columns), tau.size(-1)
    if columns > SMALL_ORDER:
        Q = identity(shape, packed.dtype).contiguous()
        for start, stop in reversed(panels(count)):
            panel = packed[..., start:, start:stop]
            reflect_at_once(panel, tau[..., start:stop], Q[..., start:, start:], adjoint=False)
        return Q
    if not count == columns == width:  # NumPy takes a reflector for each column
        packed, tau = zero_padded(packed[..., :count], 0, columns), zero_padded(tau, 0, columns)
    wide = DOUBLE_OF[packed.dtype]
    Q = column_major(shape, wide)
    if Q.numel():
        lapack.run("qr_reduced", packed.to(wide), tau.to(wide), Q)
    return Q.to(packed.dtype)


def factors(op: str, A: Tensor, mode: str) -> tuple[Tensor, Tensor]:
    if mode not in ("reduced", "complete", "r"):
        raise invalid(f"{op}: mode must be 'reduced', 'complete' or 'r', not {mode!r}")
    packed, tau = packed_factors(op, A)
    inner = A.size(-2) if mode == "complete" else tau.size(-1)
    Q = _ops.empty(0, dtype=A.dtype) if mode == "r" else columns_of_q(packed, tau, inner)
    return Q, packed[..., :inner, :].triu()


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
    return deliver_all("geqrf", Reflectors(packed_factors("geqrf", input)), out)


def check_reflectors(op: str, packed: Tensor, tau: Tensor) -> tuple[int, ...]:
    shape, scales = check_matrices(op, packed), tuple(tau.shape)
    check_dtype(op, "tau", tau, packed.dtype)
    if not scales or scales[:-1] != shape[:-2] or scales[-1] > min(shape[-2:]):
        raise mismatch(f"{op}: tau of shape {scales} does not fit reflectors of shape {shape}")
    return shape


def product_of_reflectors(op: str, packed: Tensor, tau: Tensor) -> Tensor:
    shape = check_reflectors(op, packed, tau)
    if shape[-2] < shape[-1]:
        raise mismatch(f"{op}: the matrices cannot be wider than tall, but have shape {shape}")
    return columns_of_q(packed, tau, shape[-1])


@linalg_function
def householder_product(input: Tensor, tau: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
    op = "linalg.householder_product"
    return deliver(op, product_of_reflectors(op, input, tau), out)


@function_and_method
def orgqr(input: Tensor, input2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The first columns of Q, from what `geqrf` gives."""
    return deliver("orgqr", product_of_reflectors("orgqr", input, input2), out)


def times_q(packed: Tensor, tau: Tensor, other: Tensor, adjoint: bool) -> Tensor:
    if packed.size(-2) <= PANEL_WIDTH:
        Q = columns_of_q(packed, tau, packed.size(-2))
        return (Q.mH if adjoint else Q) @ other
    product = other.clone()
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
