"""Schedules, which change an optimizer's learning rates as training goes on."""

from lmmc.optim.lr_scheduler._base import LambdaLR, LRScheduler, MultiplicativeLR
from lmmc.optim.lr_scheduler._composite import ChainedScheduler, SequentialLR
from lmmc.optim.lr_scheduler._cyclic import CosineAnnealingWarmRestarts, CyclicLR, OneCycleLR
from lmmc.optim.lr_scheduler._decay import (
    ConstantLR,
    CosineAnnealingLR,
    ExponentialLR,
    LinearLR,
    MultiStepLR,
    PolynomialLR,
    StepLR,
)
from lmmc.optim.lr_scheduler._plateau import ReduceLROnPlateau

__all__ = [
    "ChainedScheduler",
    "ConstantLR",
    "CosineAnnealingLR",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "MultiplicativeLR",
    "OneCycleLR",
    "PolynomialLR",
    "ReduceLROnPlateau",
    "SequentialLR",
    "StepLR",
]
__dir__ = __all__.copy
for _name in __all__:
    globals()[_name].__module__ = __name__

_LRScheduler = LRScheduler  # the name that older programs derive from
