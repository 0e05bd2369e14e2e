"""lmmc.testing.assert_close, whose verdicts are PyTorch's."""

import numpy as np
import pytest

import lmmc
from lmmc.testing import assert_close

from samples import refused

NAN = float("nan")
CASES = [
    (True, lambda xp: (xp.tensor([1.0]), xp.tensor([1.000001])), {}),
    (False, lambda xp: (xp.tensor([1.0]), xp.tensor([1.0001])), {}),
    (False, lambda xp: (xp.tensor([1.0]).double(), xp.tensor([1.000001]).double()), {}),
    (True, lambda xp: (xp.tensor([1.0]).bfloat16(), xp.tensor([1.01]).bfloat16()), {}),
    (True, lambda xp: (xp.tensor([1.0]), xp.tensor([1.5])), {"rtol": 0, "atol": 0.5}),
    (False, lambda xp: (xp.tensor([2**60]), xp.tensor([2**60 + 1])), {}),
    (False, lambda xp: (xp.tensor([True]), xp.tensor([False])), {}),
    (False, lambda xp: (xp.tensor([1j]), xp.tensor([-1j])), {}),
    (False, lambda xp: (xp.tensor(NAN), xp.tensor(NAN)), {}),
    (True, lambda xp: (xp.tensor(NAN), xp.tensor(NAN)), {"equal_nan": True, "rtol": 0, "atol": 0}),
    (False, lambda xp: (xp.ones(1), xp.ones(())), {}),
    (False, lambda xp: (xp.ones(1), xp.ones(1).double()), {}),
    (True, lambda xp: (xp.ones(1), xp.ones(1).long()), {"check_dtype": False}),
    (False, lambda xp: (xp.ones(2, 2), xp.ones(2, 2).T), {"check_stride": True}),
    (True, lambda xp: ({"a": [xp.ones(0), None]}, {"a": (xp.ones(0), None)}), {}),
    (False, lambda xp: ({"a": 1}, {"b": 1}), {}),
    (False, lambda xp: ([1, 2], [1]), {}),
    (True, lambda xp: (1.0, 1 + 1e-9), {}),
    (False, lambda xp: (1, 1.0), {}),
    (False, lambda xp: (np.ones(2), np.zeros(2)), {}),
]


def passes(library, make, options):
    try:
        library.testing.assert_close(*make(library), **options)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize(("verdict", "make", "options"), CASES)
def test_verdicts(verdict, make, options):
    assert passes(lmmc, make, options) == verdict


def test_the_verdicts_are_pytorchs(torch):
    assert [passes(torch, *case[1:]) for case in CASES] == [case[0] for case in CASES]


def test_the_message_finds_the_worst_element():
    actual, expected = lmmc.tensor([[1.0, 2], [3, 9]]), lmmc.tensor([[1.0, 3], [3, 4]])
    with pytest.raises(AssertionError, match=r"2 of 4 .* 5 at index \(1, 1\).* at \['x'\]\[0\]"):
        assert_close({"x": [actual]}, {"x": [expected]})
    with pytest.raises(AssertionError, match="^layer: 2 of 4"):
        assert_close(actual, expected, msg=lambda text: f"layer: {text}")


def test_misuse_is_not_an_assertion_error():
    with refused(ValueError, "both"):
        assert_close(1, 1, rtol=1)
    with refused(TypeError, "str"):
        assert_close("a", "a")
