"""Finding the matrices of a batch that a routine failed on, and saying so."""

from __future__ import annotations

from lmmc import _ops
from lmmc._enums import Status
from lmmc._errors import error
from lmmc._tensor.dtypes import int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._errors import Error
    from lmmc._tensor.tensor import Tensor


def is_surely_finite(input: Tensor) -> bool:
    """A quick test, which also fails if the elements' sum overflows."""
    total = input.sum().item()
    return bool(total - total == 0)


def are_finite(A: Tensor) -> Tensor:
    """A bool for each matrix."""
    return A.isfinite().all((-2, -1))


def failure(op: str, status: Status, info: Tensor, reason: str) -> Error:
    """The LinAlgError for the first matrix whose `info` is not 0, which fills `{}` in `reason`."""
    index = tuple(info.nonzero()[0].tolist())
    place = f" batch element {index[0] if len(index) == 1 else index}:" if index else ""
    return error(status, f"{op}:{place} {reason.format(info[index].item())}")


def check_nonsingular(op: str, info: Tensor) -> None:
    if info.any():
        raise failure(op, Status.SINGULAR_MATRIX, info, "the matrix is singular: pivot {} is zero")


def first_zeros_on_diagonals(A: Tensor) -> Tensor:
    """LAPACK's `info` for triangular factors: the place from 1, or 0."""
    diagonals = A.diagonal(0, -2, -1)
    if diagonals.all():
        return _ops.zeros(A.shape[:-2], dtype=int32)
    return first_places(diagonals == 0)


def first_places(failed: Tensor) -> Tensor:
    """LAPACK's `info`: in each row, the place from 1 of the first that failed, or 0."""
    return ((failed.int().argmax(-1) + 1) * failed.any(-1)).int()
