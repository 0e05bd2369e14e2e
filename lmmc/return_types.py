"""The classes of the named tuples that ops return, such as `max` and `linalg_svd`."""

from lmmc._ops._framework.catalog import IMPORTED_ON_USE as _SOURCES
from lmmc._ops._framework.results import TYPES as _TYPES

for _source in _SOURCES:
    __import__(_source)
globals().update(_TYPES)
__all__ = sorted(_TYPES)
