"""Discrete Fourier transforms, with PyTorch's interface."""

from lmmc._ops._framework.registry import FUNCTIONS as _FUNCTIONS

globals().update(_FUNCTIONS[__name__])
__all__ = sorted(_FUNCTIONS[__name__])
