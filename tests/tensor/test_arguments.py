"""The less usual ways in which PyTorch lets an argument be given."""

import contextlib
import functools
import inspect
import re

import numpy as np
import pytest

import lmmc

from op_samples.table import ROWS, Maker, Values, attr, mapped
from samples import refused, tensor_of

AXIS_NAMES = re.compile(r"(start_|end_)?(dims?|dimension|axis|axes)\d?|destination")


def in_lmmc(value):
    if isinstance(value, Values):
        return tensor_of(value.array, value.dtype).clone()
    return getattr(lmmc, value.name) if isinstance(value, attr) else value


def call_with(op, given):
    bound = inspect.BoundArguments(inspect.signature(op), given)
    return op(*bound.args, **bound.kwargs)


@pytest.mark.parametrize("two", [lmmc.tensor(2), lmmc.tensor([2]), np.int8(2)])
def test_one_integer_element_is_an_int(two):
    x = lmmc.arange(6)
    assert x[two : two + 3 : two].tolist() == [2, 4]
    assert x.narrow(0, two, two).tolist() == [2, 3]
    assert x.view(two, -1).shape == lmmc.zeros(two, 3).shape == (2, 3)
    assert [len(piece) for piece in x.split([two, 4])] == [2, 4]


@pytest.mark.parametrize("flag", [True, False, np.True_, lmmc.tensor(True)], ids=repr)
def test_a_bool_is_no_int(flag):
    x = lmmc.ones(2, 2)
    for use in (x.sum, x.softmax, x.size, x.tril, x.topk, x.roll, x.diff, lmmc.zeros, lmmc.eye):
        with refused(TypeError, "expected an int"):
            use(flag)
    for use in (x.sum, x.flip, x.permute, lmmc.ones):
        with refused(TypeError, "expected an int"):
            use((0, flag))


def test_no_op_takes_a_bool_as_an_axis():
    """Each sample is called again, with a bool in place of each axis that it gives."""
    tried, answered = set(), set()
    for row in ROWS:
        op = functools.reduce(lambda x, name: getattr(x, name, None), row.name.split("."), lmmc)
        op = op or getattr(lmmc.Tensor, row.name, None)
        for call in row.calls(Maker(row.dtypes[-1], 0, False)) if callable(op) else ():
            arguments, options = mapped(in_lmmc, (call.arguments, call.options))
            try:
                op(*arguments, **options)
                given = inspect.signature(op).bind(*arguments, **options).arguments
            except (lmmc.Error, TypeError):
                continue
            for name in filter(AXIS_NAMES.fullmatch, given):
                flags = mapped(lambda x: x != 0 if type(x) is int else x, given[name])
                if repr(flags) != repr(given[name]):
                    tried.add(row.name)
                    with contextlib.suppress(lmmc.errors.TypeError):
                        call_with(op, given | {name: flags})
                        answered.add(row.name)
    assert len(tried) > 100
    assert answered <= {"var", "std", "var_mean", "std_mean"}  # `var(False)` gives `unbiased`
    for options in ({"dim": True}, {"axis": False}):
        with refused(TypeError, "expected an int"):
            lmmc.ones(2, 2).var(**options)


@pytest.mark.parametrize("array", [lmmc.tensor([1, 2]), lmmc.tensor(1.0), np.ones(2, int)])
def test_no_other_array_is_an_int(array):
    with refused(TypeError, "^topk: expected an int, not .* of shape"):
        lmmc.ones(3).topk(array)
    with refused(TypeError, "^slice: "):
        lmmc.ones(3)[array:]


@pytest.mark.parametrize("two", [lmmc.tensor(2.0), np.float32(2)])
def test_one_element_is_a_number(two):
    x = lmmc.tensor([1.0, 3.0])
    assert x.add(x, alpha=two).tolist() == [3, 9]
    assert x.addcmul(x, x, value=two).tolist() == [3, 21]
    assert x.hardshrink(two).tolist() == [0, 3]
    assert x.isclose(x * 2, rtol=0, atol=two).tolist() == [True, False]


def test_a_bad_number_is_refused_by_the_name_of_the_op():
    with refused(TypeError, "^full: expected a number, not str"):
        lmmc.full((2,), "1")
    with refused(TypeError, "^linspace: expected a number, not lmmc.Tensor"):
        lmmc.linspace(0, lmmc.ones(2), 3)


def test_rare_keywords_and_positions():
    x = lmmc.tensor([3.0, 4.0])
    assert x.expand(3, 2, implicit=False).shape == (3, 2)
    assert x.new(size=(1, 3)).shape == (1, 3)
    assert x.to(tensor=x.long()).dtype is lmmc.int64
    assert len(x.tensor_split(tensor_indices_or_sections=lmmc.tensor([1]))) == 2
    assert x.histogram(lmmc.tensor(2), range=(0, 8)).hist.tolist() == [1, 1]
    assert x.norm(2, 0, False, lmmc.float64).dtype is lmmc.float64


def test_reversed_gives_a_tensor():
    assert reversed(lmmc.tensor([[1, 2], [3, 4]])).tolist() == [[3, 4], [1, 2]]


def test_an_enormous_count_is_refused_at_once():
    with pytest.raises(lmmc.Error):
        lmmc.ones(3).mvlgamma(2**60)
    with pytest.raises(lmmc.Error):
        lmmc.combinations(lmmc.ones(10**6), 500_000)


def test_text_is_no_real_number():
    with pytest.raises(lmmc.errors.TypeError, match="a real number"):
        lmmc.nn.functional.leaky_relu(lmmc.ones(1), np.array("a"))
