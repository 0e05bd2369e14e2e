"""Linear algebra, with PyTorch's interface."""

from lmmc._errors import LinAlgError as LinAlgError
from lmmc._ops._framework.registry import FUNCTIONS as _FUNCTIONS

globals().update(_FUNCTIONS[__name__])
__all__ = ["LinAlgError", *sorted(_FUNCTIONS[__name__])]
