"""lmmc's functions and Tensor's methods, one module per family. Importing one registers them."""

import lmmc._tensor.tensor  # noqa: F401  (first: it and its helpers cimport each other)
from lmmc._ops.index import MODULES
from lmmc._ops.registry import FUNCTIONS

for module in MODULES:
    __import__(module)

globals().update(FUNCTIONS["lmmc"])
__all__ = sorted(FUNCTIONS["lmmc"])
