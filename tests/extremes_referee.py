"""Moves a call of the sample table to extreme inputs, and judges its results and gradients.

PyTorch gives the answers in float64, where nothing that float32 holds is extreme. For inputs that
are extreme in float64 too, its answers are extrapolated from milder ones. An answer may be off by
as much as some roundings of the inputs could move it.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import gradient_referee
import numpy as np
import torch
from gradient_referee import attempt, is_inexact

import lmmc

import referee
from op_samples.table import Call, Row, Values, mapped
from samples import name_of, rounded

WIDE = {"float32": "float64", "complex64": "complex128"}
ROUNDING = 2.0**-23
ROUNDINGS = 32  # that an answer may be off by, times its row's slack


class Regime(NamedTuple):
    move: Callable  # (array, power, nudge) gives the extreme input
    power: float
    milder: tuple[int, ...] = ()  # three evenly spaced powers to extrapolate from
    dtypes: tuple[str, ...] = ("float32", "complex64")  # of the samples that it moves
    is_wide: bool = False  # lmmc computes in 64 bits


class Fault(NamedTuple):
    kind: str  # "result", "gradient", or "masked": a gradient beside a result that is no number
    is_silent: bool  # an ordinary number, and not NaN, an infinity or a refusal
    text: str


def scaled(array, power, nudge):
    return nudge(array) * 2.0**power


def scaled_up_to(array, power, nudge):
    return scaled(array, power - int(np.frexp(np.abs(array).max(initial=1))[1]), nudge)


def shifted(array, power, nudge):
    return nudge(np.round(array * 8) / 8 + 2.0**power)


def constant(array, power, nudge):
    return nudge(np.full_like(array, -3 * 2.0**power))


def with_one_far(sign):
    def move(array, power, nudge):
        array = np.array(nudge(array))
        array.flat[array.size // 2 : array.size // 2 + 1] = sign * 2.0**power
        return array

    return move


def counted_from(array, power, nudge):
    return nudge(array) + 2**power


REGIMES = {
    "large": Regime(scaled, 70),
    "huge": Regime(scaled_up_to, 116),
    "greatest": Regime(scaled_up_to, 128),
    "slight": Regime(scaled, -12),
    "small": Regime(scaled, -90),
    "far": Regime(shifted, 20),
    "constant": Regime(constant, 0),
    "constant_far": Regime(constant, 30),
    "large64": Regime(scaled, 600, (60, 70, 80), is_wide=True),
    "greatest64": Regime(scaled_up_to, 1023, (60, 70, 80), is_wide=True),
    "small64": Regime(scaled, -600, (-80, -90, -100), is_wide=True),
    "inf": Regime(with_one_far(1), np.inf, (60, 90, 120), ("float32",)),
    "minus_inf": Regime(with_one_far(-1), np.inf, (60, 90, 120), ("float32",)),
    "past_2_24": Regime(counted_from, 30, (), ("int64",)),
    "past_2_53": Regime(counted_from, 60, (28, 30, 32), ("int64",)),
}


def unchanged(array):
    return array


def nudging(rng, keeps_ties):
    """Gives a function that moves each element by up to a rounding of float32."""
    turns = rng.uniform(1e7, 1e8)

    def nudge(array):
        if np.iscomplexobj(array):
            return nudge(array.real) + 1j * nudge(array.imag)
        phase = np.frexp(np.abs(array))[0] * turns if keeps_ties else rng.uniform(0, 7, array.shape)
        return array * (1 + ROUNDING * np.sin(phase))

    return nudge


def arrays(tensors):
    return [referee.as_array(tensor.detach()) for tensor in tensors]


def widened(array):
    return array.astype(np.result_type(array, "float64"))


def size_of(array):
    array = widened(np.asarray(array))
    return np.maximum(abs(array.real), abs(array.imag))[np.isfinite(array)].max(initial=0)


def gradients(library, run, weights):
    outputs, leaves = run
    pairs = [(y, w) for y, w in zip(outputs, weights, strict=True) if w is not None]
    seeds = [library.tensor(w).to(y.dtype) for y, w in pairs]
    return arrays(gradient_referee.gradients(library, [y for y, _ in pairs], seeds, leaves))


def weights_for(rng, outputs, is_relative):
    """Zero where a result is no number. Relative ones are as a logarithm would hand back."""
    listed = [Values(y, name_of(x.dtype)) for x, y in zip(outputs, arrays(outputs), strict=True)]
    size = max([size_of(y.array) for y in listed], default=1)
    scale = 2.0 ** -int(np.log2(size)) if is_relative and 2**-100 < size < 2**100 else 1
    return [
        widened(gradient_referee.random_like(rng, y, np.isfinite(y.array)).array) * scale
        if is_inexact(y)
        else None
        for y in listed
    ]


def extrapolated(regime, first, second, third, *nudged):
    """The last of three answers, and its nudged ones, carried on to the regime's power.

    NaN stands where the three do not follow a power law.
    """
    step, rest = regime.milder[2] - regime.milder[1], regime.power - regime.milder[2]
    degree = np.where(third == 0, 0, np.round(2 * np.log2(np.abs(third / second)) / step) / 2)
    follows = np.isclose(first * 2 ** (degree * step), second, 1e-7, 0)
    follows &= np.isclose(second * 2 ** (degree * step), third, 1e-7, 0)
    half = np.where(degree == 0, 1, 2 ** (degree * rest / 2))
    return [np.where(follows, answer * half * half, np.nan) for answer in (third, *nudged)]


def compare(kind, ours, exact, nudged, slack, floor):
    """Judges the elements whose answers are ordinary numbers, by the size of the greatest."""
    if ours.shape != exact.shape:
        yield Fault(kind, True, f"has shape {ours.shape}, not {exact.shape}")
        return
    limits = np.finfo(ours.dtype if ours.dtype.kind in "fc" else "float64")
    movement = np.max([np.abs(other - exact) for other in nudged], 0)
    is_ordinary = np.abs(exact) + ROUNDINGS * slack * movement < float(limits.max) * (1 - 2**-16)
    size, movement = size_of(exact[is_ordinary]), size_of(movement[is_ordinary])
    if 8 * movement > size:  # the answer is all rounding error
        return
    allowed = ROUNDINGS * slack * (movement + ROUNDING * max(size, floor)) + 4 * float(limits.tiny)
    is_wrong = is_ordinary & ~(np.abs(widened(ours) - exact) <= allowed)
    for is_silent in (True, False):
        if (shown := is_wrong & (np.isfinite(ours) == is_silent)).any():
            text = f"holds {ours[shown][0]} for {exact[shown][0]}, give or take {allowed:.1e}"
            yield Fault(kind, is_silent, text)


@dataclass
class Trial:
    """One call, with the tensors of one dtype that `chosen` marks moved into a regime."""

    row: Row
    form: Callable
    call: Call
    dtype: str
    regime: Regime
    chosen: np.ndarray

    def inputs(self, power, dtypes, nudge=unchanged):
        """The arguments and options, with each dtype replaced as `dtypes` says."""
        flags = iter(self.chosen)

        def moved(value):
            if not isinstance(value, Values):
                return value
            array = value.array.astype(WIDE.get(value.dtype, value.array.dtype))
            if value.dtype == self.dtype and next(flags):
                array = self.regime.move(array, power, nudge)
            elif is_inexact(value):
                array = nudge(array)
            else:
                return value
            dtype = dtypes.get(value.dtype, value.dtype)
            return Values(rounded(array, dtype), dtype)

        return mapped(moved, (self.call.arguments, self.call.options))

    def run(self, library, inputs, with_gradients):
        """The tensors that it gives, and those that it may be differentiated by."""
        leaves = []

        def made(value):
            tensor = referee.in_torch(value) if library is torch else referee.in_lmmc(value, None)
            if with_gradients and is_inexact(value):
                leaves.append(tensor.requires_grad_())
                return tensor.clone()  # which may be written
            return tensor

        arguments, options = mapped(made, inputs)
        result = self.form(library, *arguments, **options)
        if self.row.canonical:
            result = self.row.canonical(library, result, *arguments)
        return referee.leaves(gradient_referee.untupled(result), library.Tensor), leaves

    def points(self, rng):
        """Where the answers are taken: at the regime or on the way to it, and then nudged."""
        dtypes, powers = WIDE | {"int64": "float64"}, self.regime.milder or [self.regime.power]
        keeps_ties = self.row.slack < 16  # which LAPACK does not
        return [self.inputs(power, dtypes) for power in powers] + [
            self.inputs(powers[-1], dtypes, nudging(rng, keeps_ties)) for _ in range(3)
        ]

    def judged(self, kind, ours, answers, floors):
        for our, floor, *versions in zip(ours, floors, *answers, strict=False):
            versions = [widened(np.asarray(version)) for version in versions]
            if len({version.shape for version in versions}) == 1:
                if self.regime.milder:
                    versions = extrapolated(self.regime, *versions)
                yield from compare(kind, our, versions[0], versions[1:], self.row.slack, floor)

    def integer_faults(self, results, inputs, peer):
        theirs = attempt(self.run, peer, inputs, False)
        expected = [] if referee.is_refusal(theirs) else arrays(theirs[0])
        for our, their in zip(results, expected, strict=False):
            if not np.array_equal(our, their):
                yield Fault("result", True, f"is {our}, not {their}")

    def faults(self, rng, inputs, peer, gradient_peer):
        ours = attempt(self.run, lmmc, inputs, gradient_peer is not None)
        results = [] if referee.is_refusal(ours) else arrays(ours[0])
        if self.dtype == "int64" and not any(y.dtype.kind in "fc" for y in results):
            yield from self.integer_faults(results, inputs, peer)
            return
        points = self.points(rng)
        theirs = [attempt(self.run, peer, point, gradient_peer is peer) for point in points]
        if any(map(referee.is_refusal, theirs)):
            return
        if referee.is_refusal(ours):
            yield Fault("result", not isinstance(ours, lmmc.Error), f"is refused: {ours!r}")
            return
        answers = [arrays(outputs) for outputs, _ in theirs]
        found = list(self.judged("result", results, answers, [0] * len(results)))
        yield from found
        if gradient_peer is not None and not found:
            if gradient_peer is not peer:
                theirs = [attempt(self.run, gradient_peer, point, True) for point in points]
            yield from self.gradient_faults(rng, ours, theirs, gradient_peer)

    def gradient_faults(self, rng, ours, theirs, peer):
        results = arrays(ours[0])
        weights = weights_for(rng, ours[0], not self.regime.milder and rng.random() < 0.5)
        answers = [attempt(gradients, peer, run, weights) for run in theirs]
        if any(map(referee.is_refusal, answers)):
            return
        kind = "gradient" if all(np.isfinite(y).all() for y in results) else "masked"
        # What a gradient would be if its terms did not cancel.
        terms = [size_of(w * y) for w, y in zip(weights, results, strict=True) if w is not None]
        floors = [max(terms, default=0) / (size_of(x) or np.inf) for x in arrays(ours[1])]
        found = attempt(gradients, lmmc, ours, weights)
        if referee.is_refusal(found):
            yield Fault(kind, not isinstance(found, lmmc.Error), f"is refused: {found!r}")
        else:
            yield from self.judged(kind, found, answers, floors)


@np.errstate(all="ignore")
def judge(rng, row, form, call, dtype, regime):
    """Moves all the call's tensors, or one of them. Gives those inputs, and the faults."""
    count = sum(x.dtype == dtype for x in referee.leaves((call.arguments, call.options), Values))
    moves_all = rng.random() < 0.5 and regime.power != np.inf  # two infinities have no one limit
    chosen = moves_all | (np.arange(count) == rng.integers(count))
    trial = Trial(row, form, call, dtype, regime, chosen)
    inputs = trial.inputs(regime.power, WIDE if regime.is_wide else {})
    mild = trial.inputs((*regime.milder, regime.power)[0], {})
    with warnings.catch_warnings(action="ignore"):
        skips = attempt(gradient_referee.skips_of, row.name, Call(*mild))
        if referee.is_refusal(skips):
            return inputs, []
        # Where PyTorch lacks the op or differs by design, lmmc's own float64 stands in for it.
        differs = referee.is_excused(row.name, *mapped(referee.in_torch, mild))
        peer = lmmc if differs or not any(referee.forms_of(row.name)) else torch
        gradient_peer = lmmc if "pytorch" in skips else peer
        if skips & {"all", "refused", "first", "narrow"} or dtype == "int64":
            gradient_peer = None
        return inputs, list(trial.faults(rng, inputs, peer, gradient_peer))
