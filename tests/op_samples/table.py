"""How a row of the sample table is written.

    @samples("cumsum", "cumprod")
    def _(make):
        yield call(make(3, 4), 1)
        yield call(make(), 0, dtype=attr("float64"))
        yield call(make(3), 5)  # PyTorch refuses it, so lmmc must

Each row runs for every dtype, in several layouts, with and without NaN and infinities, and in each
form that exists: function, method, `out=`, in place, and aliases. PyTorch gives the answers.
The same rows check the gradients, in tests/autograd/test_gradient_samples.py, and extreme inputs,
in tests/ops/test_extremes.py.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from samples import ALL_DTYPES, COMPLEX, rounded

FLOATS = ["float16", "bfloat16", "float32", "float64"]
SOME_FLOATS = ["bfloat16", "float32", "float64"]  # for an op that widens both half types alike
INEXACT = FLOATS + COMPLEX
REAL = [dtype for dtype in ALL_DTYPES if dtype not in COMPLEX]
LAPACK = ["float32", "float64", *COMPLEX]
ONE_OF_EACH = ["bool", "uint16", "int64", "bfloat16", "float32", "complex64"]


class Values(NamedTuple):
    """Becomes a tensor of each library. It may sit inside list and tuple arguments."""

    array: np.ndarray
    dtype: str


@dataclass
class attr:
    """Becomes an attribute of each library, such as a dtype or a memory format."""

    name: str


@dataclass
class Call:
    arguments: tuple
    options: dict


def call(*arguments, **options):
    return Call(arguments, options)


def mapped(function, value):
    """Applies the function to whatever is inside lists, tuples and dicts."""
    if isinstance(value, dict):
        return {key: mapped(function, item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(mapped(function, item) for item in value)
    return function(value)


class Maker:
    """Makes a row's tensors, in the dtype under test unless told otherwise."""

    def __init__(self, dtype, seed, with_specials, with_ties=False):
        self.dtype, self.with_specials, self.with_ties = dtype, with_specials, with_ties
        self.rng = np.random.default_rng(seed)

    def __call__(self, *shape, low=-9, high=9, dtype=None):
        """Random values in [low, high], or in the part of that which the dtype holds."""
        dtype = dtype or self.dtype
        if dtype == "bool":
            return self.mask(*shape)
        if dtype not in INEXACT:
            low = int(np.ceil(max(low, 0) if dtype.startswith("u") else low))
            return self.of(self.rng.integers(low, max(low, high), shape, endpoint=True), dtype)
        values = np.asarray(self.rng.uniform(low, high, shape))
        if dtype in COMPLEX:
            values = values + 1j * self.rng.uniform(low, high, shape)
        elif self.with_specials:
            specials = self.rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0], shape)
            values = np.where(self.rng.random(shape) < 0.25, specials, values)
        if self.with_ties:  # and zeros, and the other places where kinks are
            whole = np.clip(self.rng.integers(-2, 3, shape), low, high)
            values = np.where(self.rng.random(shape) < 0.6, whole, values)
        return self.of(values, dtype)

    def of(self, values, dtype=None):
        """The given values."""
        return Values(rounded(values, dtype or self.dtype), dtype or self.dtype)

    def mask(self, *shape):
        return self.of(self.rng.random(shape) < 0.5, "bool")

    def indices(self, size, *shape):
        """int64 values in [0, size), which may repeat."""
        return self.of(self.rng.integers(0, max(size, 1), shape), "int64")


@dataclass
class Row:
    name: str  # such as "cumsum", "linalg.svd", "real", or "fill_" if it works only in place
    calls: Callable[[Maker], Iterable[Call]]
    dtypes: list[str] = field(default_factory=ALL_DTYPES.copy)
    finite: bool = False  # leave out NaN and infinities
    slack: float = 1  # times the usual tolerance, of a few roundings
    has_reference: bool = False  # another table checks its values, so PyTorch need not have it
    # For an answer that is not unique: maps (library, result, *arguments) to one that is.
    canonical: Callable[..., Any] | None = None


ROWS: list[Row] = []
TESTED_APART: dict[str, str] = {}


def samples(*names, **options):
    """Adds a row for each name. A name may have several rows. For the options, see Row."""

    def add(calls):
        ROWS.extend(Row(name, calls, **options) for name in names)

    return add


def functional(names):
    return [f"nn.functional.{name}" for name in names.split()]


def tested_apart(file, names):
    """For what PyTorch cannot answer, such as random numbers. `file`, under tests/, uses each."""
    TESTED_APART.update(dict.fromkeys(names.split(), file))


DIFFERENCES: dict[str, list[Callable[..., bool]]] = {}


def differs(names, reason, when):
    """Excuses the calls for which `when(*arguments, **options)` holds, here and in op_db.

    It sees PyTorch's tensors. The reason is in docs/from-pytorch.md, or is a fault of PyTorch's.
    """
    assert reason
    for name in names.split():
        DIFFERENCES.setdefault(name, []).append(when)


def cuts_a_fraction(input, *arguments, **options):
    """Whether an op on integers is given a float with a fraction, which PyTorch drops."""
    is_integer = not (input.is_floating_point() or input.is_complex() or "bool" in str(input.dtype))
    return is_integer and any(type(x) is float and x % 1 for x in (*arguments, *options.values()))


GRADIENT_CHECKS = {"pytorch", "slopes", "second", "narrow", "refused", "first", "all"}
GRADIENT_DIFFERENCES: dict[str, list[tuple[list[str], Callable[..., bool]]]] = {}


def gradient_differs(names, reason, when=lambda *arguments, **options: True, *, skips="pytorch"):
    """As `differs`, for some of the checks of a gradient. `skips` names them:

    - "pytorch": the comparison with PyTorch, which includes whether the result requires grad;
    - "slopes": finite differences, where the gradient is a convention and not a derivative;
    - "second": the second order; "narrow": float32 and bfloat16;
    - "refused": all of them, since asking for the gradient must raise;
    - "first": likewise, but only for the first tensor;
    - "all": all of them, with nothing in their place.
    """
    assert reason and set(skips.split()) <= GRADIENT_CHECKS
    for name in names.split():
        GRADIENT_DIFFERENCES.setdefault(name, []).append((skips.split(), when))


EXTREME_DIFFERENCES: dict[str, list[tuple[list[str], Callable[..., bool] | None]]] = {}


def extremes_differ(names, reason, regimes="all", when=None):
    """Keeps ops out of some regimes of tests/extremes_referee.py, or excuses some faults there.

    `when(fault)` sees a `Fault` of that file.
    """
    assert reason
    for name in names.split():
        EXTREME_DIFFERENCES.setdefault(name, []).append((regimes.split(), when))
