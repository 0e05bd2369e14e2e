"""Trials in which some arguments of a valid call are replaced by bad ones."""

import functools
import itertools
import re
import traceback
from pathlib import Path

from bad_values import NONSENSE, NUMBERS, SPOILERS, VALUES
from handwritten_calls import Made
from public_calls import made

import lmmc

from op_samples.table import mapped

TESTS = str(Path(__file__).parents[1])
PAIRS = 60  # for each call
# These ask for so many rounds of a loop in Python, which Ctrl-C stops.
COUNTS_OF_ROUNDS = {
    "n_power_iterations",
    "num_layers",
    "num_encoder_layers",
    "num_decoder_layers",
    "niter",
    "types",
}
VAST = re.compile(r"2\*\*|huge")
# Python or NumPy gives these their arguments, or does the work, and so chooses the exception.
NOT_OURS_TO_WORD = re.compile(
    r"\.__(\w*array\w*|buffer|get|exit|deepcopy|reduce_ex)__$"
    r"|^Size\.|^(handle|ctx|storage)\.__init__|Ctx$|^handle\.__setstate__|\.data_parallel$"
)
# These may be anything, since they are ignored, or are only shown, or are taken as C would.
TAKE_ANYTHING = {
    "_stacklevel",
    "msg",
    "norm_type",
    "capi.reduce keepdim",
    "capi.status_string status",
    "jit.annotate the_value",
}


def spoilt(spoiler, valid):
    return Made(functools.partial(SPOILERS[spoiler], valid.model))


def is_tensor(value):
    return type(value) is Made and value.is_tensor


def changes_to(subject, given, rng):
    """Each is a list of (place, name, value)."""
    places = subject.places(given)
    tensors = [(place, x) for place in places if is_tensor(x := place.value_in(given))]
    numbers = [place for place in places if type(place.value_in(given)) in (int, float)]
    free = [place for place in places if place.key != 0 or not subject.receivers]
    extremes = [(place, name, spoilt(name, x)) for place, x in tensors for name in SPOILERS]
    extremes += [(place, *value) for place in numbers for value in NUMBERS.items()]
    yield from ([change] for change in extremes)
    for place, (name, value) in itertools.product(free, VALUES.items()):
        if not (place in numbers and name in NUMBERS):
            yield [(place, name, value)]
    for name in SPOILERS if len(tensors) > 1 else ():  # together, so that they still agree
        yield [(place, name, spoilt(name, x)) for place, x in tensors]
    for name, value in NUMBERS.items() if len(numbers) > 1 else ():
        yield [(place, name, value) for place in numbers]
    for _ in range(PAIRS * (len(tensors) + len(numbers) > 1)):
        first, second = rng.sample(extremes, 2)
        if first[0] != second[0]:
            yield [first, second]


def use(result):
    """Reads the ends of each tensor, and asks for its gradient."""
    for x in result[:4] if isinstance(result, tuple | list) else [result]:
        if isinstance(x, lmmc.Tensor) and x.numel():
            x.detach()[(0,) * x.ndim].item(), x.detach()[(-1,) * x.ndim].item()
        if isinstance(x, lmmc.Tensor) and x.requires_grad:
            x.backward(x.new_ones(()).expand(x.shape))


def complaint_about(subject, failure):
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(failure.__traceback__)]
    is_callbacks_own = files[-1].startswith(TESTS) and len(files) > 2
    if is_callbacks_own or NOT_OURS_TO_WORD.search(subject.name):
        return None
    if isinstance(failure, AssertionError) and subject.name == "testing.assert_close":
        return None
    if not isinstance(failure, lmmc.Error | OSError):
        return f"raised a bare {type(failure).__name__}: {failure}"
    if isinstance(failure, lmmc.Error) and not re.match(r"\S+( \S+)?: .", str(failure)):
        return f"did not name the op in: {failure}"
    return None


def attempt(subject, given, changes):
    for place, _, value in changes:
        given = place.replaced(given, value)
    made_from = {}

    def make(value):
        result = made(value)
        if is_tensor(value):
            made_from[result] = value.model
        return result

    try:
        arguments, options = mapped(make, (given.arguments, given.options))
    except lmmc.Error:
        return None  # such as an integer tensor that is full of NaN
    try:
        result = subject(arguments, options)
    except Exception as failure:
        # A factory fills its `out` before it finds that integers cannot require grad.
        is_excused = "out" in options and options.get("requires_grad") is True
        if not (is_excused or all(x.equal(model) for x, model in made_from.items())):
            return "changed an argument, and then refused"
        return complaint_about(subject, failure)
    try:
        use(result)
    except lmmc.Error:
        pass
    except Exception as failure:
        return "in use, " + complaint_about(subject, failure)
    place, name, _ = changes[0]
    if name in NONSENSE and result is not NotImplemented and not is_refusal(result):
        if names_a_type(subject, place.parameter):
            return "was accepted"
    return None


def names_a_type(subject, parameter):
    if TAKE_ANYTHING & {parameter.name, f"{subject.name} {parameter.name}"}:
        return False
    is_loose = re.search("Any|object|_empty", str(parameter.annotation))
    return not (is_loose or NOT_OURS_TO_WORD.search(subject.name))


def is_refusal(result):
    status = result[0] if type(result) is tuple and result else result
    return type(status) is lmmc.capi.Status and status != 0


def trials(subject, rng):
    if not subject.calls:
        yield subject.name, lambda: "has no valid call; add one to handwritten_calls.py"
    tried = set()
    for number, given in enumerate(subject.calls):
        for changes in changes_to(subject, given, rng):
            if any(
                str(place) in COUNTS_OF_ROUNDS and VAST.search(name) for place, name, _ in changes
            ):
                continue
            if subject.receivers and any(p.key == 0 and n == "an ndarray" for p, n, _ in changes):
                continue
            label = ", ".join([f"{place}={name}" for place, name, _ in changes])
            if changes[0][1] in NUMBERS or changes[0][1] not in VALUES or label not in tried:
                tried.add(label)
                trial = functools.partial(attempt, subject, given, changes)
                yield f"{subject.name}({label}) in call {number}", trial
