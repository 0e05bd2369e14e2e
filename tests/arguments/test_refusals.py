"""What particular bad arguments are told."""

import math

import mpmath
import numpy as np
import pytest

import lmmc
from lmmc import array_api
from lmmc.nn import functional

from samples import refused


def endless(value):
    return lmmc.tensor(value).expand(2**56)


@pytest.mark.parametrize(
    ("kind", "message", "call"),
    [
        (TypeError, "^manual_seed: expected int as seed", lambda x: lmmc.manual_seed(x.numpy())),
        (TypeError, "^gelu: expected str as approximate", lambda x: lmmc.gelu(x, x.numpy())),
        (TypeError, "^argmax: expected a Tensor, not int", lambda x: array_api.argmax(1)),
        (TypeError, "^del: ", lambda x: x.__delitem__(0)),
        (TypeError, "^to: the dtype is given twice", lambda x: x.to(x.dtype, dtype=lmmc.int8)),
        (OverflowError, "^sum: a length", lambda x: x.sum(range(2**64))),
        (IndexError, r"axis 1 of shape \(2, 3\)", lambda x: x[0, [7]]),
        (IndexError, "^embedding: index 2", lambda x: functional.embedding(x.long() * 2, x[:, :0])),
        (MemoryError, "^tensor_split: ", lambda x: x.tensor_split(range(2**62))),
        (ValueError, "^sum: too many", lambda x: endless(1.0).sum()),
        (ValueError, "too many", lambda x: endless(1.0).zero_()),
        (ValueError, "too many", lambda x: endless(1.0)[endless(True)]),
        (ValueError, "too many", lambda x: lmmc.compile(lambda y: y.exp().sum())(endless(1.0))),
    ],
)
def test_the_message_names_the_cause(kind, message, call):
    with refused(kind, message):
        call(lmmc.ones(2, 3))


def test_a_list_that_contains_itself_cannot_be_compiled():
    items = []
    items.append(items)
    with refused(ValueError, "runs eagerly, because .*contains itself"):
        lmmc.compile(len).graph(items)


def test_no_output_is_written_if_a_later_one_is_a_leaf():
    least, greatest = lmmc.zeros(()), lmmc.zeros((), requires_grad=True)
    with refused(ValueError, "leaf"):
        lmmc.aminmax(lmmc.ones(3), out=(least, greatest))
    assert least.item() == 0


def test_a_callbacks_own_exception_passes_unchanged():
    with pytest.raises(ValueError, match="math domain|expected a") as caught:
        lmmc.ones(1).apply_(lambda value: math.sqrt(-value))
    assert not isinstance(caught.value, lmmc.Error)


@pytest.mark.parametrize("beta", [0, 12, -30, 699, 720, 800, 1e5])
def test_a_kaiser_window_with_any_beta(beta):
    window = lmmc.kaiser_window(65, False, beta, dtype=lmmc.float64)
    with mpmath.workdps(40):
        heights = [mpmath.sqrt(1 - mpmath.mpf(x) ** 2) for x in np.linspace(-1, 1, 65)]
        expected = [float(mpmath.besseli(0, beta * h) / mpmath.besseli(0, beta)) for h in heights]
    np.testing.assert_allclose(window.numpy(), expected, rtol=1e-12, atol=1e-300)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("ones", [3]),
        ("full", [(3,), 1]),
        ("arange", [3]),
        ("linspace", [1, 2, 3]),
        ("randperm", [3]),
    ],
)
def test_an_output_that_cannot_require_grad_is_left_alone(name, arguments):
    out = lmmc.full((3,), 7)
    with refused(TypeError, f"^{name}: an output of lmmc.int64 cannot require grad"):
        getattr(lmmc, name)(*arguments, out=out, requires_grad=True)
    assert out.tolist() == [7, 7, 7]


def test_a_method_refuses_another_object_as_self():
    leaf = lmmc.ones(2, requires_grad=True)
    for instance, name in [
        (leaf, "__complex__"),
        (leaf.dtype, "to_real"),
        (leaf.untyped_storage(), "size"),
        (leaf.register_hook(print), "remove"),
        ((leaf + 1).grad_fn, "name"),
        (lmmc.Graph(), "to_dot"),
        (lmmc.compile(lmmc.exp), "graph"),
        (lmmc.exp, "__reduce__"),
    ]:
        with pytest.raises(TypeError, match="doesn't apply to a 'float'"):
            getattr(type(instance), name)(1.5)
