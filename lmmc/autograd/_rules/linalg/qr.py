"""Gradients of the QR factors, and of products of Householder reflectors."""

from __future__ import annotations

from lmmc import _ops, linalg
from lmmc._ops.linalg.matrices import eye_like, zero_padded
from lmmc.autograd._rules.linalg._gauges import leading_columns
from lmmc.autograd._rules.table import gradient, no_gradient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from lmmc._tensor.tensor import Tensor


def through_tall_qr(of_Q: Tensor, of_R: Tensor, Q: Tensor, R: Tensor) -> Tensor:
    upper = (of_R @ R.mH - Q.mH @ of_Q).triu()
    upper = (upper + upper.triu(1)) / 2
    return linalg.solve_triangular(R.mH, of_Q + Q @ (upper + upper.mH), upper=False, left=False)


def through_factors(op: str, grad: Sequence[Tensor | None], result: Sequence[Tensor]) -> Tensor:
    """The first min(rows, columns) columns of the input must be independent."""
    rows, columns = result[0].size(-2), result[1].size(-1)
    count = min(rows, columns)
    Q, of_Q = leading_columns(op, result[0], grad[0], count)
    R = result[1][..., :count, :]
    of_Q = _ops.zeros_like(Q) if of_Q is None else of_Q
    of_R = _ops.zeros_like(R) if grad[1] is None else grad[1][..., :count, :]
    if rows >= columns:
        return through_tall_qr(of_Q, of_R, Q, R)
    rest, of_rest = R[..., count:], of_R[..., count:]  # Q^H times the input's last columns
    first = through_tall_qr(of_Q + Q @ (rest @ of_rest.mH), of_R[..., :count], Q, R[..., :count])
    return _ops.cat((first, Q @ of_rest), -1)


def through_qr(
    grad: Sequence[Tensor | None], A: Tensor, mode: str, result: Sequence[Tensor]
) -> Tensor:
    if mode == "r":
        grad, result = (None, grad[1]), linalg.qr(A)
    return through_factors("linalg.qr", grad, result)


gradient("linalg.qr", A=through_qr)
gradient("qr", input=lambda grad, result: through_factors("qr", grad, result))
no_gradient("geqrf", reason="none is derived for LAPACK's packed reflectors; use linalg.qr")


def reflector_gradients(packed: Tensor, tau: Tensor, X: Tensor, Y: Tensor) -> tuple[Tensor, Tensor]:
    """Those of the reflectors and their scales, where the whole square Q has the gradient X Y^H.

    Q is I - V T V^H. With D = diag(tau), and S what V^H V has above its diagonal, (I + D S) T = D.
    """
    vectors = packed[..., : tau.size(-1)]
    V = vectors.tril(-1) + eye_like(vectors)
    S, scales = (V.mH @ V).triu(1), tau.unsqueeze(-1)
    system = scales * S
    T = linalg.solve_triangular(system, tau.diag_embed(), upper=True, unitriangular=True)
    XhV, YhV = X.mH @ V, Y.mH @ V
    of_D = linalg.solve_triangular(system.mH, -(XhV.mH @ YhV), upper=False, unitriangular=True)
    of_system = -(of_D @ T.mH)
    of_S = (scales.conj() * of_system).triu(1)
    of_V = V @ (of_S + of_S.mH) - X @ (YhV @ T.mH) - Y @ (XhV @ T)
    of_tau = of_D.diagonal(0, -2, -1) + (of_system * S.conj()).sum(-1)
    return zero_padded(of_V.tril(-1), 0, packed.size(-1)), of_tau


def through_product(grad: Tensor, input: Tensor, tau: Tensor) -> dict[str, Tensor]:
    of_packed, of_tau = reflector_gradients(input, tau, grad, eye_like(input))
    return {"input": of_packed, "tau": of_tau}


def through_ormqr(
    grad: Tensor,
    input: Tensor,
    input2: Tensor,
    input3: Tensor,
    left: bool,
    transpose: bool,
    needs: Set[str],
) -> dict[str, Tensor]:
    gradients = {}
    if "input3" in needs:
        gradients["input3"] = _ops.ormqr(input, input2, grad, left, not transpose)
    if "input" in needs or "input2" in needs:
        X, Y = (grad, input3) if left else (input3.mH, grad.mH)
        if transpose:
            X, Y = Y, X
        gradients["input"], gradients["input2"] = reflector_gradients(input, input2, X, Y)
    return gradients


gradient("linalg.householder_product", jointly=through_product)
gradient("ormqr", jointly=through_ormqr)
