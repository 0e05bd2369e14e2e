"""lmmc's functions and Tensor's methods, one module per family. Importing one registers them."""

import lmmc._tensor.tensor  # noqa: F401  (first: it and its helpers cimport each other)
from lmmc._ops import (  # noqa: F401
    arithmetic,
    conversion,
    creation,
    exchange,
    inspection,
    iteration,
    numpy_protocols,
    pickling,
    printing,
    random,
    reduction,
    regular,
    runtime,
    saving,
    sharing,
    views,
)
from lmmc._ops.registry import FUNCTIONS

globals().update(FUNCTIONS)
__all__ = sorted(FUNCTIONS)
