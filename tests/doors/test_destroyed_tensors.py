"""After `capi.tensor_destroy`, every use is a clear error, and what shared the memory keeps it."""

import inspect
import operator
import threading
import weakref

import numpy as np
import pytest

import lmmc
from lmmc import capi
from lmmc.capi import Status

pytestmark = pytest.mark.usefixtures("no_leaks")

# These are about the Python object, not its elements.
STILL_ANSWER = {"base", "cpu", "device", "owns_data"}
NAMES = [name for name in dir(lmmc.Tensor) if not name.startswith("_") and name not in STILL_ANSWER]
INTEGER_PARAMETERS = {"dim", "dim0", "dim1", "dims", "index", "shape", "size", "stride"}
ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift matmul".split()
COMPARISONS = "eq ne lt le gt ge".split()


def destroyed():
    tensor = lmmc.ones(2, 2, dtype=lmmc.int32)
    capi.tensor_destroy(tensor)
    return tensor


def assert_refused(function, *arguments, **options):
    with pytest.raises(lmmc.Error, match="destroyed") as caught:
        function(*arguments, **options)
    assert caught.value.status is Status.INVALID_ARGUMENT


def required(method):
    """The names of the parameters that a call must give."""
    if method.__name__.startswith("clamp"):
        return ["input", "min"]
    return [
        name
        for name, parameter in inspect.signature(method).parameters.items()
        if parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL
    ]


def live_argument(parameter):
    if parameter in INTEGER_PARAMETERS:
        return 0
    return lmmc.tensor(True if parameter == "condition" else 1)


@pytest.mark.parametrize("name", NAMES)
def test_as_each_tensor_of_each_method(name):
    member = getattr(lmmc.Tensor, name)
    if not callable(member):
        return assert_refused(getattr, destroyed(), name)
    parameters = required(member)
    for position, parameter in enumerate(parameters):
        if parameter not in INTEGER_PARAMETERS:
            arguments = [live_argument(other) for other in parameters]
            arguments[position] = destroyed()
            assert_refused(member, *arguments)


@pytest.mark.parametrize("name", ARITHMETIC + [f"i{name}" for name in ARITHMETIC] + COMPARISONS)
def test_on_either_side_of_an_operator(name):
    function = getattr(operator, f"__{name}__")
    for other in (lmmc.ones(2, 2, dtype=lmmc.int32), 2, 0.5, float("nan"), destroyed()):
        assert_refused(function, destroyed(), other)
        assert_refused(function, other, destroyed())


USES = {
    **{f.__name__: f for f in (len, iter, bool, int, float, complex, abs, memoryview)},
    **{f.__name__: f for f in (operator.neg, operator.invert, operator.index)},
    **{f.__name__: f for f in (np.asarray, np.from_dlpack, np.sum)},
    **{f.__name__: f for f in (lmmc.tensor, lmmc.as_tensor, lmmc.Tensor, lmmc.from_dlpack)},
    **{f.__name__: f for f in (lmmc.zeros_like, lmmc.empty_like, lmmc.nditer, lmmc.ndenumerate)},
    "contains": lambda t: 1 in t,
    "element": lambda t: t[()],
    "row": lambda t: t[0],
    "slice": lambda t: t[:],
    "set element": lambda t: t.__setitem__((), 1),
    "set slice": lambda t: t.__setitem__(slice(None), 1),
    "assigned": lambda t: lmmc.ones(2, 2).__setitem__(..., t),
    "nested": lambda t: lmmc.tensor([t]),
    "out": lambda t: lmmc.neg(lmmc.ones(2, 2), out=t),
    "reduced into": lambda t: lmmc.sum(lmmc.ones(2, 2), out=t),
    "dtype source": lambda t: lmmc.ones(1).to(t),
}


@pytest.mark.parametrize("name", USES)
def test_in_other_uses(name):
    assert_refused(USES[name], destroyed())


def test_it_can_still_be_shown_and_hashed():
    tensor = destroyed()
    assert "destroyed" in repr(tensor) and tensor in {tensor}
    assert tensor.base is None and not tensor.owns_data


def test_the_memory_and_the_base_go_at_once():
    before = lmmc.memory_stats()["live_bytes"]
    values = np.ones(3)
    alive, tensors = weakref.ref(values), [lmmc.ones(1000), lmmc.from_numpy(values)]
    del values
    for tensor in tensors:
        capi.tensor_destroy(tensor)
    assert alive() is None and lmmc.memory_stats()["live_bytes"] == before


@pytest.mark.parametrize(
    "share",
    [lambda t: t[:], lmmc.Tensor.numpy, memoryview, np.from_dlpack, iter, lambda t: t.flat],
    ids=["view", "numpy", "memoryview", "dlpack", "rows", "flat"],
)
def test_what_shares_the_memory_keeps_it(share):
    before = lmmc.memory_stats()["live_bytes"]
    tensor = lmmc.arange(3)
    sharer = share(tensor)
    capi.tensor_destroy(tensor)
    assert lmmc.memory_stats()["live_bytes"] > before
    assert [int(value) for value in sharer] == [0, 1, 2]


SIDE = 512


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        (lambda x, out: x + x.T, 2),
        (lambda x, out: x.sum(0), SIDE),
        (lambda x, out: x.to(lmmc.float64), 1),
        (lambda x, out: lmmc.matmul(x, x, out=out[:]), SIDE),
        (lambda x, out: lmmc.neg(x, out=out) is out and x, 1),
    ],
    ids=["add", "sum", "cast", "matmul", "out"],
)
def test_another_thread_may_destroy_the_operands_of_a_running_op(op, expected):
    def destroy(*tensors):
        for tensor in tensors:
            capi.tensor_destroy(tensor)
        for _ in tensors:  # spoils the blocks, if they really were freed
            lmmc.full((SIDE, SIDE), -7.0)
        lmmc.empty_cache()

    for _ in range(10):
        x, out = lmmc.ones(SIDE, SIDE), lmmc.empty(SIDE, SIDE)
        destroyer = threading.Timer(0.001, destroy, (x, out))
        destroyer.start()
        with pytest.raises(lmmc.Error, match="destroyed"):
            while True:
                assert (op(x, out) != expected).sum() == 0
        destroyer.join()
