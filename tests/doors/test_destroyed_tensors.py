"""After `capi.tensor_destroy`, every use is a clear error, and what shared the memory keeps it."""

import itertools
import operator
import threading
import weakref

import numpy as np
import pytest

import lmmc
from lmmc import capi
from lmmc.capi import Status

from op_samples.table import ROWS, Maker, Values, attr, mapped
from public_names import MEMBERS
from samples import tensor_of

pytestmark = pytest.mark.usefixtures("no_leaks")

# These are about the Python object, not its elements.
STILL_ANSWER = {"base", "cpu", "device", "is_mps", "is_tensor", "is_xpu", "owns_data"}
NAMES = [name for name in dir(lmmc.Tensor) if not name.startswith("_") and name not in STILL_ANSWER]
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


@pytest.mark.parametrize("name", [n for n in NAMES if not callable(getattr(lmmc.Tensor, n))])
def test_each_attribute(name):
    assert_refused(getattr, destroyed(), name)


def make_call(function, call, spoilt=None):
    """Gives how many tensors the call has. The one numbered `spoilt` is destroyed first."""
    count = itertools.count()

    def convert(value):
        if isinstance(value, Values):
            return destroyed() if next(count) == spoilt else tensor_of(*value)
        return getattr(lmmc, value.name) if isinstance(value, attr) else value

    arguments, options = mapped(convert, (call.arguments, call.options))
    function(*arguments, **options)
    return next(count)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_as_each_tensor_of_each_op(row):
    functions = [member for name, member in MEMBERS if name in (row.name, f"{row.name}_")]
    dtype = "float32" if "float32" in row.dtypes else row.dtypes[0]
    for function in filter(callable, functions):
        for call in itertools.islice(row.calls(Maker(dtype, 0, False)), 3):
            try:
                tensors = make_call(function, call)
            except lmmc.Error:
                continue  # a sample of a refusal
            for position in range(tensors * (row.name not in STILL_ANSWER)):
                assert_refused(make_call, function, call, position)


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
