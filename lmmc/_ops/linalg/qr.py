"""QR factors, and the Householder reflectors that Q is the product of."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.interop.numpy_dtypes import DOUBLE_OF
from lmmc._ops.linalg.lu_steps import expand_reflectors, find_reflectors, reflect
from lmmc._ops.linalg.matrices import check_dtype, check_matrices, column_major, identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from lmmc._tensor.dtypes import dtype
    from lmmc._tensor.tensor import Tensor

SMALL_ORDER = 128  # up to this many reflectors are worked out in double precision

Reflectors = named_result("geqrf", "a tau")
Factors = named_result("qr", "Q R")
LinalgFactors = named_result("linalg_qr", "Q R")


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
    find_reflectors(packed, tau)
    return packed, tau


def columns_of_q(packed: Tensor, tau: Tensor, columns: int) -> Tensor:
    """The first columns of the column-major reflectors' product, at least one for each."""
    Q = identity((*packed.shape[:-1], columns), packed.dtype)
    expand_reflectors(packed, tau, Q)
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
    product = column_major(tuple(other.shape), other.dtype).copy_(other)
    if packed.stride(-2) != 1:
        packed = column_major(tuple(packed.shape), packed.dtype).copy_(packed)
    reflect(packed, tau, product, adjoint)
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
