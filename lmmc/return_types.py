"""The classes of the named tuples that ops return, such as `max` and `linalg_svd`."""

from lmmc._ops.results import TYPES as _TYPES

globals().update(_TYPES)
