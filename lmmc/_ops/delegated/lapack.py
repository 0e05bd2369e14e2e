"""NumPy's LAPACK routines, as the generalised ufuncs that `numpy.linalg` wraps.

The wrappers compute float32 in float64, at half the speed, and refuse a whole batch for one bad
matrix. The ufuncs keep the dtype, write to our tensors, and give NaN for just the bad matrices.
"""

from __future__ import annotations

from lmmc import _ops
from lmmc._ops.delegated.bridge import delegate_into, library
from lmmc._ops.matrices import column_major, solution_shape
from lmmc._tensor.dtypes import int32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc._tensor.tensor import Tensor

# NumPy 1 has one of each for wide matrices and one for the rest.
NAMES_IN_NUMPY_1 = {
    "qr_r_raw": ("qr_r_raw_m", "qr_r_raw_n"),
    "svd": ("svd_m", "svd_n"),
    "svd_f": ("svd_m_f", "svd_n_f"),
    "svd_s": ("svd_m_s", "svd_n_s"),
}


def run(name: str, A: Tensor, *operands: Tensor) -> None:
    """Calls a routine on matrices that are not empty. Its outputs are the last operands."""
    routines = library(name, "numpy.linalg._umath_linalg")
    if not hasattr(routines, name):
        name = NAMES_IN_NUMPY_1[name][A.size(-2) >= A.size(-1)]
    delegate_into(getattr(routines, name), A, *operands)


def solve(A: Tensor, B: Tensor) -> Tensor:
    """X in A X = B, by elimination with partial pivoting."""
    if A.ndim == 2 and B.ndim > 2:  # so that A is factored only once
        return solve(A, B.mT.flatten(0, -2).mT).mT.reshape(B.mT.shape).mT
    X = column_major(solution_shape(A, B), A.dtype)
    if X.numel():
        run("solve", A, B, X)
    return X


def first_failures(A: Tensor, failed: Tensor, fails: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """LAPACK's `info`, which NumPy drops: the column, from 1, where each factorization `failed`.

    It bisects. `fails(matrices, is_kept)` says which fail within the columns that a row of bools
    picks from each.
    """
    info = _ops.zeros(failed.shape, dtype=int32)
    if not failed.any():
        return info
    order = A.size(-1)
    matrices, columns = A[failed], _ops.arange(order)
    sound = _ops.zeros(len(matrices), dtype=int32)
    for bit in reversed(range(order.bit_length())):
        tried = (sound + (1 << bit)).clamp(max=order - 1)
        sound = sound.where(fails(matrices, columns < tried[:, None, None]), tried)
    info[failed] = sound + 1
    return info
