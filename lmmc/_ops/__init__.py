"""lmmc's functions and Tensor's methods, one module per family. Importing one registers them."""

import lmmc._tensor.tensor  # noqa: F401  (first: it and its helpers cimport each other)
from lmmc._ops._framework import catalog, registry

for source in catalog.IMPORTED_AT_ONCE:
    __import__(source)
for source, definitions in catalog.IMPORTED_ON_USE.items():
    for decorator, *names in definitions:
        registry.by_name(decorator).entry(source, names)

__all__ = sorted(registry.FUNCTIONS["lmmc"])
globals().update(registry.FUNCTIONS["lmmc"])
