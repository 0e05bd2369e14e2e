"""The activations that have kernels of their own, against their formulas in extended precision."""

import numpy as np
import pytest

import lmmc
import lmmc.nn.functional as F

from samples import bytes_of, refused, rounded, tensor_of, values_of


def softplus(x):
    return np.logaddexp(x, 0)


# Each has its settings, and its formula.
FORMULAS = {
    "elu": ((0.5,), lambda x: np.where(x > 0, x, 0.5 * np.expm1(x))),
    "celu": ((2,), lambda x: np.where(x > 0, x, 2 * np.expm1(x / 2))),
    "selu": (
        (),
        lambda x: 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x)),
    ),
    "softplus": ((2, 5), lambda x: np.where(2 * x > 5, x, softplus(2 * x) / 2)),
    "logsigmoid": ((), lambda x: -softplus(-x)),
    "mish": ((), lambda x: x * np.tanh(softplus(x))),
    "softsign": ((), lambda x: x / (1 + abs(x))),
    "tanhshrink": ((), lambda x: x - np.tanh(x)),
    "softshrink": ((1.5,), lambda x: x - np.clip(x, -1.5, 1.5)),
    "hardsigmoid": ((), lambda x: np.clip(x + 3, 0, 6) / 6),
    "hardswish": ((), lambda x: x * np.clip(x + 3, 0, 6) / 6),
    "hardtanh": ((-2, 0.5), lambda x: np.clip(x, -2, 0.5)),
    "relu6": ((), lambda x: np.clip(x, 0, 6)),
    "leaky_relu": ((0.25,), lambda x: np.where(x > 0, x, x / 4)),
    "threshold": ((1, -7), lambda x: np.where(x <= 1, -7, x)),
}
WITH_FLAG = "elu celu selu mish hardsigmoid hardswish hardtanh relu6 leaky_relu threshold"


def inputs(dtype):
    magnitudes = np.concatenate([np.geomspace(1e-20, 40, 1500), np.linspace(0, 8, 1001)])
    return rounded([magnitudes, -magnitudes], dtype)


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_accuracy_in_any_layout(name, dtype, isa):
    (settings, formula), x = FORMULAS[name], inputs(dtype)
    result = getattr(F, name)(tensor_of(x, dtype), *settings)
    expected = formula(x.astype(np.longdouble))
    magnitude = abs(x if name == "tanhshrink" else expected)  # which cancels
    assert (abs(result.numpy() - expected) <= 4 * np.finfo(dtype).eps * magnitude).all()
    strided = getattr(F, name)(tensor_of(x, dtype, np.random.default_rng(1))[:, 3:], *settings)
    assert bytes_of(strided) == bytes_of(result[:, 3:])


@pytest.mark.parametrize("name", FORMULAS)
def test_half_types_round_once(name):
    settings, x = FORMULAS[name][0], inputs("bfloat16")
    wide = getattr(F, name)(lmmc.tensor(x), *settings).numpy()
    narrow = getattr(F, name)(tensor_of(x, "bfloat16"), *settings)
    np.testing.assert_array_equal(values_of(narrow), rounded(wide, "bfloat16"))


@pytest.mark.parametrize("name", [*WITH_FLAG.split(), "relu", "silu"])
def test_inplace_writes_to_the_input(name):
    function, settings = getattr(F, name), FORMULAS.get(name, [()])[0]
    x = lmmc.linspace(-8, 8, 37)
    expected = function(x, *settings)
    assert function(x, *settings, inplace=True) is x
    assert x.equal(expected)


def test_glu(isa):
    x = np.random.default_rng(0).normal(0, 5, (3, 74))
    expected = x[:, :37] / (1 + np.exp(-x[:, 37:]))
    np.testing.assert_allclose(F.glu(lmmc.tensor(x)).numpy(), expected, 1e-15)


def test_a_setting_must_fit_an_integer_input():
    x = lmmc.tensor([0, 9], dtype=lmmc.uint8)
    with refused(OverflowError):
        F.hardtanh(x)
    with refused(TypeError, "^elu: not defined for uint8"):
        F.elu(x)
