"""Optimizers, and schedules for their learning rates."""

from lmmc.optim import lr_scheduler
from lmmc.optim.adadelta import Adadelta
from lmmc.optim.adagrad import Adagrad
from lmmc.optim.adam import Adam
from lmmc.optim.adamw import AdamW
from lmmc.optim.lbfgs import LBFGS
from lmmc.optim.optimizer import Optimizer
from lmmc.optim.rmsprop import RMSprop
from lmmc.optim.sgd import SGD

__all__ = [
    "LBFGS",
    "SGD",
    "Adadelta",
    "Adagrad",
    "Adam",
    "AdamW",
    "Optimizer",
    "RMSprop",
    "lr_scheduler",
]
__dir__ = __all__.copy
