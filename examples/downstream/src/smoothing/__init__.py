"""Moving averages of tensors and arrays."""

from smoothing._average import moving_average

__all__ = ["moving_average"]
