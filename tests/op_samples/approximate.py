"""One row per approximated function: its error bound, and two outside ways to its values.

A row is all that a new function needs. tests/ops/elementwise/test_accuracy.py and
test_approximations.py run it, and transcendental.py makes from it the samples for PyTorch, graphs
and the gradient.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
import numpy as np
from scipy import special

import lmmc

EVERYWHERE = (-math.inf, math.inf)
POSITIVE = (0, math.inf)
UNIT = (-1, 1)


@dataclass(frozen=True)
class Function:
    name: str
    bound: float  # in units in the last place
    double: Callable  # over float64 arrays, with IEEE results for special values
    precise: Callable  # over mpmath's numbers
    domain: tuple[float, float] = EVERYWHERE  # where `precise` is quick and the bound holds
    arity: int = 1
    ours: Callable | None = None

    def __str__(self):
        return self.name

    def __call__(self, *operands, **options):
        return (self.ours or getattr(lmmc, self.name))(*operands, **options)


def standard(name, bound=2, domain=EVERYWHERE, arity=1):
    """For a function that has this name in mpmath, and in NumPy or SciPy."""
    numpy_name = "arc" + name[1:] if name.startswith(("asin", "acos", "atan")) else name
    double = getattr(np, numpy_name, None) or getattr(special, name)
    return Function(name, bound, double, getattr(mp, name), domain, arity)


def sinc(x):
    nearest = np.rint(x)
    sine = np.sin(np.pi * (x - nearest)) * (1 - 2 * (nearest % 2))
    return np.where(x == 0, 1, np.where(np.isinf(x), 0, sine / (np.pi * x) + 0))


def gated(gate):
    return lambda x: np.where(x == -np.inf, -0.0, x * gate(x))


def trigamma(x):
    reflected = (np.pi / np.sin(np.pi * (x - np.rint(x)))) ** 2 - special.zeta(2, 1 + abs(x))
    return np.where(x < 0, reflected, special.zeta(2, abs(x)))


def precise_logit(x):
    return mp.log(x / (1 - x))


EXPONENTS = (-760, 760)
FUNCTIONS = [
    *(standard(name, domain=EXPONENTS) for name in ["exp", "expm1", "sinh", "cosh"]),
    *(standard(name, domain=POSITIVE) for name in ["log", "log10"]),
    *(standard(name) for name in ["sin", "cos", "tan", "atan", "tanh", "asinh"]),
    *(standard(name, domain=UNIT) for name in ["asin", "acos", "atanh"]),
    standard("log1p", domain=(-1, math.inf)),
    standard("acosh", domain=(1, math.inf)),
    standard("atan2", arity=2),
    standard("hypot", arity=2),
    standard("erf", domain=EXPONENTS),
    standard("erfc", 3, (-30, 30)),
    standard("digamma", 4, POSITIVE),
    Function("erfinv", 3, lambda x: np.copysign(special.erfinv(x), x), mp.erfinv, UNIT),
    Function("exp2", 2, np.exp2, lambda x: 2**x, (-1100, 1100)),
    Function("log2", 2, np.log2, lambda x: mp.log(x, 2), POSITIVE),
    Function("rsqrt", 2, lambda x: 1 / np.sqrt(x), lambda x: 1 / mp.sqrt(x), POSITIVE),
    Function("sinc", 3, sinc, mp.sincpi),
    Function("logit", 2, special.logit, precise_logit, (0, 1)),
    Function("xlogy", 3, special.xlogy, lambda x, y: x * mp.log(y), POSITIVE, arity=2),
    Function("pow", 1, np.power, mp.power, (0, 760), arity=2),
    Function("lgamma", 4, lambda x: special.gammaln(np.where(x == -np.inf, 0, x)), mp.loggamma,
             POSITIVE),
    Function("trigamma", 4, trigamma, lambda x: mp.psi(1, x), POSITIVE,
             ours=lambda x, **options: lmmc.polygamma(1, x, **options)),
    Function("i0", 5, lambda x: np.where(np.isinf(x), np.inf, special.i0(x)),
             lambda x: mp.besseli(0, x), EXPONENTS),
    Function("sigmoid", 3, special.expit, mp.sigmoid, EXPONENTS),
    Function("silu", 4, gated(special.expit), lambda x: x * mp.sigmoid(x), EXPONENTS),
    Function("gelu", 5, gated(special.ndtr), lambda x: x * mp.ncdf(x), EXPONENTS),
    # With operands of mixed signs the result may cancel, which has a test of its own.
    Function("logaddexp", 3, np.logaddexp, lambda x, y: mp.log(mp.exp(x) + mp.exp(y)), (0, 760), 2),
    Function("logaddexp2", 3, np.logaddexp2, lambda x, y: mp.log(2**x + 2**y, 2), (0, 760), 2),
]  # fmt: skip


def points(rng, dtype, count):
    """Finite values: any bits, the usual ranges, and those close to zeros, poles and edges."""
    bits = np.dtype(f"u{np.dtype(dtype).itemsize}")
    anywhere = rng.integers(0, np.iinfo(bits).max, count, bits).view(dtype)
    usual = [rng.uniform(-reach, reach, count) for reach in (1, 2, 8, 39, 110, 750)]
    offsets = rng.choice([-1, 1], count) * np.exp2(rng.uniform(-np.finfo(dtype).nmant, 0, count))
    close = [centre + offsets for centre in (-1, 0, 0.5, 1, 2)]
    zeros = np.arange(1, count) * (np.pi / 2)
    return np.concatenate([anywhere[np.isfinite(anywhere)], *usual, *close, zeros], dtype=dtype)


def named(*names):
    by_name = {function.name: function for function in FUNCTIONS}
    return [by_name[name] for name in names]
