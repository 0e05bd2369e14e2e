"""lmmc's functions and Tensor's methods, one module per family. Importing one registers them."""

import lmmc._tensor.tensor  # noqa: F401  (first: it and its helpers cimport each other)
from lmmc._ops._framework import catalog, registry

for source in catalog.IMPORTED_AT_ONCE:
    __import__(source)
registry.add_entries(catalog.IMPORTED_ON_USE)
registry.FUNCTIONS["lmmc"] |= {name: registry.METHODS[name] for name in catalog.IN_PLACE_FUNCTIONS}

__all__ = sorted(registry.FUNCTIONS["lmmc"])
globals().update(registry.FUNCTIONS["lmmc"])
