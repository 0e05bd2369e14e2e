"""NumPy's LAPACK routines, as the generalised ufuncs that `numpy.linalg` wraps.

The wrappers compute float32 in float64, at half the speed, and refuse a whole batch for one bad
matrix. The ufuncs keep the dtype, write to our tensors, and give NaN for just the bad matrices.

They also take a quarter of the time a call. Their module is private, and is in NumPy 1.26 to 2.4.
"""

from __future__ import annotations

from functools import cache

from lmmc._ops.interop.numpy_bridge import delegate_into, library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from lmmc._tensor.tensor import Tensor

# NumPy 1 has one of each for wide matrices and one for the rest.
NAMES_IN_NUMPY_1 = {
    "svd": ("svd_m", "svd_n"),
    "svd_f": ("svd_m_f", "svd_n_f"),
    "svd_s": ("svd_m_s", "svd_n_s"),
}


@cache
def routine(name: str) -> Callable[..., object]:
    """For matrices that are not empty. Its outputs are the last operands."""
    routines = library(name, "numpy.linalg._umath_linalg")
    found: Callable[..., object] | None = getattr(routines, name, None)
    if found is not None:
        return found
    wide, tall = [getattr(routines, older) for older in NAMES_IN_NUMPY_1[name]]
    return lambda A, *rest: (tall if A.shape[-2] >= A.shape[-1] else wide)(A, *rest)


def run(name: str, *operands: Tensor) -> None:
    delegate_into(routine(name), *operands)
