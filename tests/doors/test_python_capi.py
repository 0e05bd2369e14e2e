"""`lmmc.capi` in Python: statuses, never exceptions."""

import inspect
import itertools

import numpy as np
import pytest

import lmmc
from lmmc import capi
from lmmc.capi import Op, Status

pytestmark = pytest.mark.usefixtures("no_leaks")


def result(outcome):
    status, value = outcome
    assert status is Status.OK, capi.last_error()
    return value


def matrix():
    return lmmc.tensor([[0, 1, 2], [3, 4, 5]])


def test_a_tensor_from_creation_to_destruction():
    status, t = capi.tensor_create(lmmc.float64, (2, 3))
    status = capi.tensor_set(t, (1, 2), 4.0)
    status, value = capi.tensor_get(t, (1, 2))
    assert (status, value) == (Status.OK, 4.0) and t.tolist() == [[0, 0, 0], [0, 0, 4]]
    capi.tensor_destroy(t)
    assert capi.tensor_get(t, (1, 2)) == (Status.INVALID_ARGUMENT, None)
    assert capi.tensor_destroy(t) is capi.tensor_destroy(None) is Status.OK


def test_writes_and_copies():
    t = result(capi.tensor_empty(lmmc.uint64, ()))
    assert capi.tensor_set(t, (), 2**64 - 1) is Status.OK
    assert result(capi.tensor_get(t, ())) == 2**64 - 1
    assert capi.tensor_set(t, (), -1) is Status.OUT_OF_RANGE
    assert capi.tensor_fill(t, 7) is Status.OK
    target = result(capi.tensor_cast(matrix().T, lmmc.float16))
    assert target.is_contiguous() and target.dtype == lmmc.float16
    assert capi.tensor_copy(t, target) is Status.OK
    assert result(capi.tensor_clone(target)).tolist() == [[7, 7]] * 3


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (capi.tensor_reshape, [(-1,)], [0, 1, 2, 3, 4, 5]),
        (capi.tensor_permute, [(1, 0)], [[0, 3], [1, 4], [2, 5]]),
        (capi.tensor_transpose, [0, -1], [[0, 3], [1, 4], [2, 5]]),
        (capi.tensor_slice, [1, None, None, -2], [[2, 0], [5, 3]]),
        (capi.tensor_slice, [-1, 1, None, 1], [[1, 2], [4, 5]]),
        (capi.tensor_slice, [0, None, -1, 1], [[0, 1, 2]]),
        (capi.tensor_select, [1, -1], [2, 5]),
        (capi.tensor_expand, [(1, -1, 3)], [[[0, 1, 2], [3, 4, 5]]]),
        (capi.tensor_squeeze, [()], [[0, 1, 2], [3, 4, 5]]),
        (capi.tensor_squeeze, [0], [[0, 1, 2], [3, 4, 5]]),
        (capi.tensor_unsqueeze, [0], [[[0, 1, 2], [3, 4, 5]]]),
        (capi.tensor_as_strided, [(2,), (-3,), 4], [4, 1]),
    ],
)
def test_views(function, arguments, expected):
    source = matrix()
    view = result(function(source, *arguments))
    assert view.base is source
    capi.tensor_destroy(source)
    assert view.tolist() == expected


def test_as_strided_counts_from_the_tensors_first_element():
    assert result(capi.tensor_as_strided(matrix()[1], (2,), (1,), -1)).tolist() == [2, 3]


def test_ops():
    x, out = matrix(), lmmc.empty(2)
    assert result(capi.unary(Op.NEG, x[0])).tolist() == [0, -1, -2]
    assert result(capi.binary(Op.MUL, x[0], x[1])).tolist() == [0, 4, 10]
    assert result(capi.ternary(Op.CLAMP, x[0], x[0, 1], x[1])).tolist() == [1, 1, 2]
    assert result(capi.reduce(Op.SUM, x)).item() == 15
    assert result(capi.reduce(Op.AMAX, x, (1,), True)).tolist() == [[2], [5]]
    assert result(capi.dot(x[0], x[1])).item() == 14
    assert result(capi.matmul(x, x[0], out)) is out and out.tolist() == [5, 14]


FAILURES = [
    (lambda x: capi.tensor_create(lmmc.int8, (1,) * 17), Status.INVALID_ARGUMENT, "rank 17"),
    (lambda x: capi.tensor_create(lmmc.int8, (2**62,)), Status.ALLOCATION_FAILED, "allocate"),
    (lambda x: capi.tensor_create(None, (2,)), Status.WRONG_TYPE, "a dtype"),
    (lambda x: capi.tensor_get(None, (0,)), Status.INVALID_ARGUMENT, "null"),
    (lambda x: capi.tensor_get([1], (0,)), Status.WRONG_TYPE, "expected a Tensor, not list"),
    (lambda x: capi.tensor_get(x, (2, 0)), Status.INDEX_OUT_OF_BOUNDS, "(2, 0)"),
    (lambda x: capi.tensor_get(x), Status.WRONG_TYPE, "argument"),
    (lambda x: capi.tensor_reshape(x.T, (6,)), Status.NEEDS_COPY, "reshape"),
    (lambda x: capi.tensor_reshape(x, lmmc.float64), Status.WRONG_TYPE, "reshape"),
    (lambda x: capi.tensor_slice(x, 2, 0, 1, 1), Status.INDEX_OUT_OF_BOUNDS, "slice: axis 2"),
    (lambda x: capi.tensor_slice(x, 0, 0, 1, 0), Status.INVALID_ARGUMENT, "step"),
    (lambda x: capi.unary(Op.ADD, x), Status.INVALID_ARGUMENT, "ADD"),
    (lambda x: capi.binary(Op.ADD, x, x.T), Status.DIMENSION_MISMATCH, "(3, 2)"),
    (lambda x: capi.binary(Op.FMOD, x, x), Status.DIVISION_BY_ZERO, "fmod"),
    (lambda x: capi.unary(Op.NEG, x, x[0].expand(2, 3)), Status.OVERLAP, "neg"),
    (lambda x: capi.reduce(Op.AMIN, x[:0]), Status.EMPTY_INPUT, "amin"),
]


@pytest.mark.parametrize(("call", "status", "words"), FAILURES, ids=[row[2] for row in FAILURES])
def test_a_failure_gives_its_status_and_names_the_cause(call, status, words):
    assert call(matrix()) == (status, None)
    assert words in capi.last_error()


def test_status_strings():
    for status in Status:
        assert capi.status_string(status) == status.name.lower().replace("_", " ")
    for other in (11, -1, 2**70, 1.0, None, np.arange(3)):
        assert capi.status_string(other) == "unknown"


class Unruly:
    def __index__(self):
        raise lmmc.Error("an error without a status, and with %s and \udc80")


def good_arguments(name):
    """Any parameter that is not listed takes 0."""
    x = lmmc.ones(2)
    op = {"unary": Op.NEG, "binary": Op.ADD, "ternary": Op.CLAMP}.get(name, Op.SUM)
    tensors = dict.fromkeys(["tensor", "source", "target", "x", "a", "b", "c"], x)
    return {**tensors, "dims": (2,), "step": 1, "dtype": lmmc.int8, "op": op, "out": None}


FUNCTIONS = [name for name, item in vars(capi).items() if hasattr(item, "__wrapped__")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_argument_makes_a_function_raise(name):
    function = getattr(capi, name)
    parameters = list(inspect.signature(function).parameters)
    destroyed = lmmc.ones(2, 2)
    capi.tensor_destroy(destroyed)
    odd = [None, "x", 1.5, 1j, -(2**63), 2**70, (), [[1]], np.ones(2), Unruly(), destroyed]
    for parameter, value in itertools.product(parameters, odd):
        arguments = {key: good_arguments(name).get(key, 0) for key in parameters}
        outcome = function(**{**arguments, parameter: value})
        status = outcome[0] if isinstance(outcome, tuple) else outcome
        assert isinstance(status, Status)
        if value is destroyed and name != "tensor_destroy" and parameter != "dtype":
            assert status is Status.INVALID_ARGUMENT, (parameter, capi.last_error())
