"""Ranks, pseudo-inverses and least squares, which all ask which singular values count."""

from __future__ import annotations

from lmmc import _ops
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._ops._framework.checks import as_real
from lmmc._ops._framework.outputs import deliver, deliver_all
from lmmc._ops._framework.registry import function_and_method, linalg_function
from lmmc._ops._framework.results import named_result
from lmmc._ops.interop.numpy_dtypes import DOUBLE_OF, EPSILON, REAL_OF
from lmmc._ops.linalg.eig_svd import (
    hermitian_eigensystem,
    refuse_any,
    singular_system,
    singular_values,
)
from lmmc._ops.linalg.matrices import (
    batches_broadcast,
    check_dtype,
    check_matrices,
    holds_vectors,
    zero_padded,
)
from lmmc._ops.linalg.qr import packed_factors, times_q
from lmmc._ops.linalg.scaling import binade, shrinkage
from lmmc._ops.linalg.triangular import substitute
from lmmc._tensor.dtypes import float64, int64
from lmmc._tensor.tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    Tolerance: TypeAlias = Tensor | float | None

QR_ORDER = 48  # above which it pays to try QR before singular values
POWER_STEPS, RANK_MARGIN = 32, 1.5  # to be low by the margin, the start must be orthogonal to 2e-6
LEAST_ROUNDINGS = 32  # that the default tolerance allows a long matrix, however narrow

LeastSquares = named_result("linalg_lstsq", "solution residuals rank singular_values")


def per_matrix(op: str, tolerance: Tensor | float) -> Tensor:
    """A tolerance that broadcasts against a batch of singular values."""
    if isinstance(tolerance, Tensor):
        if not tolerance.is_complex():
            return tolerance.unsqueeze(-1)
    elif hasattr(tolerance, "__float__"):
        return _ops.tensor(float(tolerance), dtype=float64)
    raise wrong_type(op, "a real tolerance", tolerance)


def roundings_allowed(A: Tensor) -> int:
    """Rounding the elements moves the singular values by an amount that the shorter side bounds."""
    shorter, longer = sorted(A.shape[-2:])
    return min(longer, max(2 * shorter, LEAST_ROUNDINGS))


def default_rtol(A: Tensor) -> float:
    """The error of the elements, or that of sums along the longer side if they are in double."""
    return max(EPSILON[A.dtype] * roundings_allowed(A), EPSILON[float64] * max(A.shape[-2:]))


def for_factoring(op: str, A: Tensor) -> tuple[Tensor, Tensor | None]:
    """The matrices to factor, and any `shrinkage` that they have had.

    They are in double if they are so long that float32 sums could err by the default tolerance.
    """
    longer = max(check_matrices(op, A)[-2:])
    if longer > 4 * LEAST_ROUNDINGS and longer > 4 * roundings_allowed(A):
        A = A.to(DOUBLE_OF[A.dtype])
    factor = shrinkage(A)
    return A if factor is None else A * factor, factor


def are_significant(
    op: str, A: Tensor, S: Tensor, factor: Tensor | None, atol: Tolerance, rtol: Tolerance
) -> Tensor:
    """Which singular values of A times any factor, in any order, are above both tolerances."""
    largest = S.amax(-1, True) if S.size(-1) else S
    if rtol is None:
        relative = largest * default_rtol(A)
    else:
        relative = largest * per_matrix(op, rtol)
    if atol is None:
        return S > relative
    absolute = per_matrix(op, atol)
    if factor is not None:
        absolute = absolute * factor[..., 0]
    if rtol is None:  # a positive atol replaces the default rtol
        return S > absolute.where(absolute > 0, relative)
    return S > absolute.maximum(relative)


@linalg_function.on_host
def matrix_rank(
    input: Tensor,
    tol: Tensor | float | None = None,
    hermitian: bool = False,
    *,
    atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """How many singular values are above `atol`, and above `rtol` times the largest."""
    op = "linalg.matrix_rank"
    if tol is not None:
        if atol is not None or rtol is not None:
            raise invalid(f"{op}: tol cannot be given with atol or rtol")
        atol, rtol = tol, 0.0
    A, factor = for_factoring(op, input)
    S = hermitian_eigensystem(op, A, False)[0].abs() if hermitian else singular_values(op, A)
    refuse_any(op, S.isnan().any(-1), "NaN or an infinity")
    return deliver(op, are_significant(op, input, S, factor, atol, rtol).sum(-1), out)


def reciprocals(values: Tensor, is_kept: Tensor) -> Tensor:
    return (1 / values).where(is_kept, 0)


def pseudo_inverse(op: str, A: Tensor, hermitian: bool, atol: Tolerance, rtol: Tolerance) -> Tensor:
    matrices, factor = for_factoring(op, A)
    if hermitian:
        values, U = hermitian_eigensystem(op, matrices, True)
        V = U
    else:
        U, values, Vh = singular_system(op, matrices)
        V = Vh.mH
    is_kept = are_significant(op, A, values.abs(), factor, atol, rtol)
    inverse = (V * reciprocals(values, is_kept).unsqueeze(-2)) @ U.mH
    return (inverse if factor is None else inverse * factor).to(A.dtype)


@linalg_function.on_host
def pinv(
    input: Tensor,
    rcond: Tensor | float | None = None,
    hermitian: bool = False,
    *,
    atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The pseudo-inverse, which takes as zero the singular values that `matrix_rank` does."""
    if rcond is not None:
        if atol is not None or rtol is not None:
            raise invalid("linalg.pinv: rcond cannot be given with atol or rtol")
        atol, rtol = 0.0, rcond
    return deliver("linalg.pinv", pseudo_inverse("linalg.pinv", input, hermitian, atol, rtol), out)


@function_and_method.on_host
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """The older `linalg.pinv`."""
    return pseudo_inverse("pinverse", input, False, None, rcond)


def estimated_norms(A: Tensor) -> Tensor:
    """The greatest singular values of square matrices, from below, by the power method."""
    # It follows no pattern that a matrix might share, and is the same at every call.
    vector = _ops.arange(1, A.size(-1) + 1, dtype=float64).square().sin()[:, None].to(A.dtype)
    for matrix in (A, A.mH) * (POWER_STEPS // 2):
        vector = matrix @ (vector / vector.abs().amax(-2, True))
    unit = vector / vector.abs().amax(-2, True)
    return (A @ unit).norm(2, -2) / unit.norm(2, -2)


def full_rank_solution(op: str, A: Tensor, B: Tensor, rcond: float) -> Tensor | None:
    """By QR, unless a matrix may have a singular value within `rcond` times its greatest."""
    is_wide, order = A.size(-2) < A.size(-1), min(A.shape[-2:])
    packed, tau = [part.to(A.dtype) for part in packed_factors(op, A.mH if is_wide else A)]
    R = packed[..., :order, :].triu()
    inverse = substitute(R, _ops.eye(order, dtype=A.dtype), upper=True)
    if not (estimated_norms(R) * estimated_norms(inverse) * (rcond * RANK_MARGIN**2) < 1).all():
        return None
    if is_wide:
        Y = substitute(R.mH, B, upper=False)
        return times_q(packed, tau, zero_padded(Y.mT, 0, A.size(-1)).mT, adjoint=False)
    B = B.expand(*_ops.broadcast_shapes(A.shape[:-2], B.shape[:-2]), -1, -1)
    return substitute(R, times_q(packed, tau, B, adjoint=True)[..., :order, :], upper=True)


def as_driver(driver: str | None) -> str:
    name = "gelsy" if driver is None else str(driver).lower()
    if name not in ("gels", "gelsy", "gelsd", "gelss"):
        raise invalid(
            f"linalg.lstsq: driver must be 'gels', 'gelsy', 'gelsd' or 'gelss', not {name!r}"
        )
    return name


def relative_cutoff(A: Tensor, rcond: float | None, driver: str) -> float:
    """The fraction of the greatest singular value up to which `lstsq` takes others as zero."""
    if driver == "gels":  # it takes the rank to be full
        return 0.0
    if rcond is None:
        return default_rtol(A)
    rcond = as_real("linalg.lstsq", rcond)
    return EPSILON[A.dtype] / 2 if rcond < 0 else rcond  # LAPACK's way to ask for one rounding


def column_units(A: Tensor) -> Tensor:
    """Each column's size, if the columns over their sizes are independent, and otherwise 1.

    Independent columns have one solution, which should not depend on the units that they are in.
    """
    units = binade(A.detach().abs().amax(-2, True))
    rank = matrix_rank((A.detach() / units).nan_to_num_(0, 0, 0))
    return units.where((rank == A.size(-1))[..., None, None], 1)


def shortest_solution(op: str, A: Tensor, B: Tensor, rcond: float) -> tuple[Tensor, Tensor, Tensor]:
    """With the ranks and the singular values."""
    matrices, factor = for_factoring(op, A)
    U, S, Vh = singular_system(op, matrices)
    is_kept = are_significant(op, A, S, factor, None, rcond)
    weights = reciprocals(S, is_kept).unsqueeze(-1)
    if factor is not None:
        B, S = B * factor, S / factor[..., 0]
    return (Vh.mH @ (weights * (U.mH @ B))).to(A.dtype), is_kept.sum(-1), S.to(REAL_OF[A.dtype])


def may_change_units(A: Tensor, rcond: float | None, driver: str) -> bool:
    return rcond is None and driver != "gels" and A.size(-2) >= A.size(-1) and A.numel() > 0


@linalg_function.on_host
def lstsq(
    input: Tensor,
    b: Tensor,
    rcond: float | None = None,
    *,
    driver: str | None = None,
    out: Sequence[Tensor] | None = None,
) -> Any:
    """The shortest X that brings A X nearest to B. `driver` picks only which extras are filled."""
    op = "linalg.lstsq"
    shape = check_matrices(op, input)
    check_dtype(op, "the right-hand side", b, input.dtype)
    driver = as_driver(driver)
    is_vector = holds_vectors(input, b.shape)
    B = b.unsqueeze(-1) if is_vector else b
    if B.ndim != len(shape) or B.size(-2) != shape[-2] or not batches_broadcast(shape, B.shape):
        raise mismatch(f"{op}: A of shape {shape} does not fit B of shape {tuple(b.shape)}")
    cutoff = relative_cutoff(input, rcond, driver)

    order, wants_values = min(shape[-2:]), driver in ("gelsd", "gelss")
    nothing = _ops.empty(0, dtype=REAL_OF[input.dtype])
    X, S = None, nothing
    if order > QR_ORDER and not wants_values:
        X = full_rank_solution(op, input, B, cutoff)
    if X is None:
        X, rank, S = shortest_solution(op, input, B, cutoff)
        if may_change_units(input, rcond, driver) and (rank < order).any():
            units = column_units(input).where((rank < order)[..., None, None], 1)
            if (units != 1).any():
                X, rank, _ = shortest_solution(op, input / units, B, cutoff)
                X = X / units.mT
    else:
        rank = _ops.full(shape[:-2], order, dtype=int64)

    is_tall = shape[-2] > shape[-1]
    if is_tall and driver != "gelsy" and (driver == "gels" or (rank == order).all()):
        residuals = (input @ X - B).abs().square().sum(-2)
    else:
        residuals = nothing.clone()
    if driver == "gels":
        rank = _ops.empty(0, dtype=int64)
    values = S if wants_values else nothing
    results = LeastSquares((X.squeeze(-1) if is_vector else X, residuals, rank, values))
    return deliver_all(op, results, out)
