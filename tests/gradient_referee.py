"""Differentiates one call of the sample table, and judges it by PyTorch and finite differences."""

import warnings

import numpy as np
import pytest
import torch

import lmmc

import referee
from op_samples.table import COMPLEX, GRADIENT_DIFFERENCES, INEXACT, Values, mapped
from samples import name_of, rounded

STEP = 1e-6
SLOPE_TOLERANCE = 1e-5
# Of the gradient's largest element, by the narrowest dtype that takes part.
TOLERANCES = {"bfloat16": 2**-4, "float16": 2**-7, "float32": 2**-13, "complex64": 2**-13}
WIDE_TOLERANCE = 1e-9


def is_inexact(value):
    return isinstance(value, Values) and value.dtype in INEXACT


def values_of(tensor):
    return Values(referee.as_array(tensor.detach()).copy(), name_of(tensor.dtype))


def random_like(rng, values, where):
    noise = rng.standard_normal((2, *values.array.shape))
    array = noise[0] + 1j * noise[1] if values.dtype in COMPLEX else noise[0]
    return Values(rounded(np.where(where, array, 0), values.dtype), values.dtype)


def gradients(library, outputs, weights, inputs, create_graph=False):
    """An input that was not used has zeros."""
    pairs = [pair for pair in zip(outputs, weights, strict=True) if pair[0].requires_grad]
    found = [None] * len(inputs)
    if pairs:
        roots, seeds = zip(*pairs, strict=True)
        found = library.autograd.grad(
            roots, inputs, seeds, allow_unused=True, create_graph=create_graph
        )
    pairs = zip(inputs, found, strict=True)
    return [library.zeros_like(x) if grad is None else grad for x, grad in pairs]


def tensors(library, listed, layouts):
    if library is torch:
        return [referee.in_torch(values) for values in listed]
    return [referee.in_lmmc(values, layouts).detach() for values in listed]


class Case:
    """A function from a list of tensors to a list of tensors, in either library, at one point."""

    def __init__(self, function, point, layouts=None):
        self.function, self.point, self.layouts = function, point, layouts

    def run(self, library, point=None):
        inputs = [x.requires_grad_() for x in tensors(library, point or self.point, self.layouts)]
        with warnings.catch_warnings(action="ignore" if library is torch else "error"):
            warnings.filterwarnings("ignore", "tensor: only the values")  # PyTorch warns there too
            return inputs, self.function(library, inputs)

    def gradients_of(self, library, run, weights):
        inputs, outputs = run
        with warnings.catch_warnings(action="ignore" if library is torch else "error"):
            found = gradients(library, outputs, tensors(library, weights, self.layouts), inputs)
        for grad, values in zip(found, self.point, strict=True):
            assert (grad.shape, name_of(grad.dtype)) == (values.array.shape, values.dtype)
        return [values_of(grad) for grad in found]

    def differentiated(self, weights):
        """The case that gives this one's gradients, from its inputs and the outputs' weights."""
        count = len(self.point)

        def function(library, inputs):
            outputs = self.function(library, inputs[:count])
            return gradients(library, outputs, inputs[count:], inputs[:count], create_graph=True)

        return Case(function, self.point + weights, self.layouts)


def case_of(form, call, canonical, layouts, varies, in_place):
    """`varies` has a flag for each inexact tensor of the call: whether it requires grad."""
    whole = call.arguments, call.options

    def function(library, inputs):
        remaining, flags = iter(inputs), iter(varies)

        def made(value):
            if is_inexact(value) and next(flags):
                return next(remaining)
            return referee.in_torch(value) if library is torch else referee.in_lmmc(value, layouts)

        arguments, options = mapped(made, whole)
        if in_place and arguments[0].requires_grad:  # a leaf may not be written
            (target,) = tensors(library, call.arguments[:1], layouts)
            arguments = (target.copy_(arguments[0]), *arguments[1:])
        result = form(library, *arguments, **options)
        if canonical:
            result = canonical(library, result, *arguments)
        outputs = referee.leaves(untupled(result), library.Tensor)
        return [x for x in outputs if name_of(x.dtype) in INEXACT]

    listed = inexact_values(call)
    return Case(function, [x for x, flag in zip(listed, varies, strict=True) if flag], layouts)


def untupled(result):
    return [untupled(item) for item in result] if isinstance(result, tuple | list) else result


def inexact_values(call):
    return list(filter(is_inexact, referee.leaves((call.arguments, call.options), Values)))


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as refusal:
        return refusal


def assert_close(ours, theirs, tolerance):
    """Where the other side has NaN, any answer will do."""
    for position, (our, their) in enumerate(zip(ours, theirs, strict=True)):
        our, their = our.array, their.array
        is_finite, is_number = np.isfinite(their), ~np.isnan(their)
        if np.iscomplexobj(their):  # the parts of a complex infinity mean nothing
            is_number = is_finite
        scale = max(np.abs(their[is_finite]).max(initial=0), 1)
        with np.errstate(all="ignore"):
            agrees = (our == their) | (np.abs(our - their) <= tolerance * scale)
        assert (agrees | ~is_number).all(), f"gradient {position} is\n{our}\nand not\n{their}"


def assert_slope(rng, case, outputs, weights, found):
    """Along a random direction, unless the function has a kink or a jump there."""
    direction = [random_like(rng, grad, np.isfinite(grad.array)).array for grad in found]

    def slope(step):
        point = [
            x._replace(array=x.array + step * d) for x, d in zip(case.point, direction, strict=True)
        ]
        moved = map(values_of, case.run(lmmc, point)[1])
        return sum(
            inner(weight.array, (after.array - before.array) / step)
            for weight, after, before in zip(weights, moved, outputs, strict=True)
        )

    def inner(a, b):
        return np.where(a != 0, a.conj() * b, 0).sum().real

    with np.errstate(all="ignore"):
        right, left = attempt(slope, STEP), attempt(slope, -STEP)
        if isinstance(right, lmmc.Error | ValueError) or isinstance(left, lmmc.Error | ValueError):
            return  # the step left the op's domain, or changed the result's shape
        expected = sum(inner(d, grad.array) for d, grad in zip(direction, found, strict=True))
        size = sum(inner(np.abs(d), np.abs(g.array)) for d, g in zip(direction, found, strict=True))
        noise = sum(
            inner(np.abs(w.array), np.abs(y.array)) for w, y in zip(weights, outputs, strict=True)
        )
        allowed = SLOPE_TOLERANCE * (size + 1) + noise * 1e-14 / STEP
        if abs(right - left) <= 10 * allowed:
            assert abs((right + left) / 2 - expected) <= allowed + abs(right - left), "slope"


def tolerance_of(listed):
    return max(TOLERANCES.get(values.dtype, WIDE_TOLERANCE) for values in listed)


def judge(rng, case, skips, slack, is_first_order=True):
    """Gives the weights that it gave the outputs."""
    ours = case.run(lmmc)
    outputs = [values_of(output) for output in ours[1]]
    weights = [random_like(rng, y, np.isfinite(y.array)) for y in outputs]
    found, tolerance = case.gradients_of(lmmc, ours, weights), tolerance_of(case.point + outputs)
    theirs = None if "pytorch" in skips else attempt(case.run, torch)
    if isinstance(theirs, tuple):
        expected = attempt(case.gradients_of, torch, theirs, weights)
        if is_first_order:
            for our, their in zip(ours[1], theirs[1], strict=True):
                assert our.requires_grad == their.requires_grad or not our.numel(), "requires_grad"
        if not referee.is_refusal(expected):
            assert_close(found, expected, tolerance * slack)
    if "slopes" not in skips and tolerance == WIDE_TOLERANCE:
        assert_slope(rng, case, outputs, weights, found)
    return weights


def judge_narrow(rng, case, slack):
    """Against lmmc's own gradient, in 64 bits, at the same point."""

    def widened(listed):
        names = [("complex128" if x.dtype in COMPLEX else "float64") for x in listed]
        return [Values(x.array.astype(name), name) for x, name in zip(listed, names, strict=True)]

    ours, wide = case.run(lmmc), Case(case.function, widened(case.point))
    outputs = [values_of(output) for output in ours[1]]
    weights = [random_like(rng, y, np.isfinite(y.array)) for y in outputs]
    found = case.gradients_of(lmmc, ours, weights)
    exact = attempt(wide.run, lmmc)
    if not referee.is_refusal(exact):
        pairs = zip(weights, exact[1], strict=True)
        weights = [
            Values(w.array.astype(values_of(y).array.dtype), name_of(y.dtype)) for w, y in pairs
        ]
        expected = wide.gradients_of(lmmc, exact, weights)
        assert_close(found, expected, tolerance_of(case.point + outputs) * slack)


def skips_of(name, call):
    """The checks that the table excuses this call from."""
    arguments, options = mapped(referee.in_torch, (call.arguments, call.options))
    skips = {"pytorch"} if referee.is_excused(name, arguments, options) else set()
    for checks, when in GRADIENT_DIFFERENCES.get(name, ()):
        if when(*arguments, **options):
            skips.update(checks)
    return skips


def is_answered(form, call):
    """Without gradients. What lmmc refuses is the business of the forward tests."""
    arguments, options = mapped(lambda v: referee.in_lmmc(v, None), (call.arguments, call.options))
    return not referee.is_refusal(referee.attempt(form, lmmc, arguments, options))


def assert_refused(case):
    with pytest.raises(lmmc.Error, match="grad"):
        inputs, outputs = case.run(lmmc)
        gradients(lmmc, outputs, [lmmc.ones_like(output) for output in outputs], inputs)
