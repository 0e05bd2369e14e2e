"""Powers of two, by which numbers are brought into range without being rounded."""

from __future__ import annotations

from math import inf

from lmmc import _ops
from lmmc._ops._framework.registry import FUNCTIONS
from lmmc._ops.interop.numpy_dtypes import REAL_OF
from lmmc._tensor.dtypes import float32, float64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lmmc._tensor.tensor import Tensor

GROWTH = 2.0**10  # that the elements are allowed while a matrix is factored
LIMITS = {float32: 2**127 / GROWTH, float64: 2**1023 / GROWTH}


def binade(sizes: Tensor) -> Tensor:
    """The greatest power of two that is no more than each size. It has no gradient."""
    exponents = sizes.detach().nan_to_num(1).frexp().exponent
    return _ops.ones_like(sizes).ldexp(exponents - 1)


def shrinkage(A: Tensor) -> Tensor | None:
    """A factor for each matrix, if any is so near to overflow that factoring it might."""
    limit = LIMITS[REAL_OF[A.dtype]]
    if not A.numel() or FUNCTIONS["lmmc.linalg"]["vector_norm"](A, inf).item() < limit:
        return None
    sizes = A.abs().amax((-2, -1), True)
    return _ops.ones_like(sizes).masked_fill_(sizes >= limit, 1 / GROWTH)
