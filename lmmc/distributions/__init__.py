"""Probability distributions over tensors: draws, densities and divergences."""

from lmmc.distributions import constraints
from lmmc.distributions.bernoulli import Bernoulli
from lmmc.distributions.categorical import Categorical
from lmmc.distributions.distribution import Distribution
from lmmc.distributions.independent import Independent
from lmmc.distributions.kl import kl_divergence, register_kl
from lmmc.distributions.normal import Normal
from lmmc.distributions.uniform import Uniform

__all__ = [
    "Bernoulli",
    "Categorical",
    "Distribution",
    "Independent",
    "Normal",
    "Uniform",
    "constraints",
    "kl_divergence",
    "register_kl",
]
__dir__ = __all__.copy
