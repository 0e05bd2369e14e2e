"""The special functions that lmmc has, under the names of PyTorch's `special`."""

from lmmc import (
    digamma,
    erf,
    erfc,
    erfinv,
    exp2,
    expm1,
    i0,
    log1p,
    log_softmax,
    logit,
    logsumexp,
    polygamma,
    round,
    sinc,
    softmax,
    xlogy,
)
from lmmc import digamma as psi
from lmmc import igamma as gammainc
from lmmc import igammac as gammaincc
from lmmc import lgamma as gammaln
from lmmc import mvlgamma as multigammaln
from lmmc import sigmoid as expit

__all__ = [
    "digamma", "erf", "erfc", "erfinv", "exp2", "expit", "expm1", "gammainc", "gammaincc",
    "gammaln", "i0", "log1p", "log_softmax", "logit", "logsumexp", "multigammaln", "polygamma",
    "psi", "round", "sinc", "softmax", "xlogy",
]  # fmt: skip
