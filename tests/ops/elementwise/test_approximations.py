"""The approximated functions at special values, in other layouts and dtypes, and of complex z."""

import itertools

import mpmath as mp
import numpy as np
import pytest
from codegen.op_table import transcendental

import lmmc

from op_samples.approximate import FUNCTIONS, Function, points
from samples import INTEGERS, assert_holds, random_values, tensor_of, threads, values_of

INF, NAN = np.inf, np.nan
OTHERS = [
    Function("angle", 0, lambda x: np.angle(x + 0), None),
    Function("logit_clamped", 0, lambda x: np.log((p := np.clip(x, 0.25, 0.75)) / (1 - p)), None,
             ours=lambda x, **options: lmmc.logit(x, 0.25, **options)),
]  # fmt: skip
every_function = pytest.mark.parametrize("function", FUNCTIONS + OTHERS, ids=str)
both_precisions = pytest.mark.parametrize("dtype", ["float32", "float64"])


def test_every_op_has_a_row():
    listed = {function.name for function in FUNCTIONS + OTHERS} | {"gelu_tanh"}
    listed |= {"igamma", "igammac"}  # in test_incomplete_gamma.py
    assert {op.name for op in transcendental.ROWS} == listed


def special_values(dtype):
    limits = np.finfo(dtype)
    whole = 2.0**limits.nmant
    sizes = [0, limits.tiny, 0.5, 1, 2, 3, 7.5, whole - 0.5, whole + 1, 2 * whole, limits.max, INF]
    return np.array([*sizes, *(-float(size) for size in sizes), NAN], dtype)


@both_precisions
@every_function
def test_special_values(function, dtype, isa):
    operands = np.meshgrid(*[special_values(dtype)] * function.arity)
    result = function(*map(lmmc.from_numpy, operands)).numpy()
    with np.errstate(all="ignore"):
        expected = function.double(*(x.astype("float64") for x in operands)).astype(dtype)
    limits = np.finfo(dtype)
    # The references' own errors reach tens of units in float64. Bounds have their own tests.
    np.testing.assert_allclose(result, expected, rtol=32 * limits.eps, atol=limits.tiny)
    zero = (expected == 0) & (result == 0)
    np.testing.assert_array_equal(np.signbit(result[zero]), np.signbit(expected[zero]))


@both_precisions
@every_function
def test_results_depend_on_nothing_but_the_element(function, dtype, isa):
    """Neighbours decide which branches a vector takes, and the position whether it is padded."""
    rng = np.random.default_rng(0)
    x = np.concatenate([points(rng, dtype, 40), special_values(dtype)])
    operands = [rng.permutation(x) for _ in range(function.arity)]
    tensors = list(map(lmmc.from_numpy, operands))
    whole = function(*tensors).numpy()
    alone = [function(*(x[i] for x in tensors)).item() for i in range(len(x))]
    np.testing.assert_array_equal(alone, whole)
    for size in range(1, 70):
        target, *others = (x[:size].clone() for x in tensors)
        np.testing.assert_array_equal(function(target, *others, out=target), whole[:size])


@every_function
def test_large_tensors_in_any_layout(function):
    rng = np.random.default_rng(1)
    operands = [random_values(rng, (211, 163), "float32") for _ in range(function.arity)]
    with threads(1):
        expected = function(*map(lmmc.from_numpy, operands)).numpy()
    with threads(3):
        assert_holds(
            function(*(tensor_of(x, "float32", rng) for x in operands)), expected, "float32"
        )


@pytest.mark.parametrize("function", [f for f in FUNCTIONS + OTHERS if f.name != "pow"], ids=str)
def test_bool_and_integers_give_float32(function):
    for dtype in ["bool", *INTEGERS]:
        x = lmmc.arange(5).to(getattr(lmmc, dtype))
        operands = [x, x[::-1]][: function.arity]
        working = lmmc.float64 if x.itemsize >= 4 else lmmc.float32  # which holds them all
        expected = function(*(x.to(working) for x in operands)).float().numpy()
        assert_holds(function(*operands), expected, "float32")


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize(
    "function", [*FUNCTIONS, *OTHERS, Function("sqrt", 0, None, None)], ids=str
)
def test_halves_round_the_float32_result_once(function, dtype):
    every_half = lmmc.from_numpy(np.arange(65536, dtype="uint16")).view(getattr(lmmc, dtype))
    halves = [every_half, every_half[::-1]][: function.arity]
    with np.errstate(invalid="ignore"):  # Arm flags the signalling NaNs
        singles = [lmmc.from_numpy(values_of(x).astype("float32")) for x in halves]
    assert_holds(function(*halves), function(*singles).numpy(), dtype)


def test_polygamma_and_igamma_where_pytorch_cannot_answer():
    x = lmmc.tensor([0.5, 3, INF], dtype=lmmc.float64)
    expected = [float(mp.psi(2, 0.5)), float(mp.psi(2, 3)), 0]
    np.testing.assert_allclose(x.polygamma(2), expected, rtol=1e-14)
    a, x = lmmc.tensor([1, 1]), lmmc.tensor([0, 2])
    assert a.igamma(x).dtype is lmmc.float32
    np.testing.assert_allclose(a.igamma(x), [0, 1 - np.exp(-2)], rtol=1e-6)
    np.testing.assert_allclose(a.igammac(x), [1, np.exp(-2)], rtol=1e-6)


IN_ANNEX_G = ["acos", "acosh", "asin", "asinh", "atan", "atanh", "cosh", "sinh", "tan"]
COMPLEX = {name: getattr(mp, name) for name in [*IN_ANNEX_G, "expm1", "log10", "log1p"]}
COMPLEX |= {"exp2": lambda z: 2**z, "log2": lambda z: mp.log(z, 2), "sinc": mp.sincpi}
COMPLEX |= {"rsqrt": lambda z: 1 / mp.sqrt(z), "angle": mp.arg, "abs": abs}
complex_dtypes = pytest.mark.parametrize("dtype", ["complex64", "complex128"])


@complex_dtypes
@pytest.mark.parametrize("name", COMPLEX)
def test_complex_accuracy(name, dtype):
    """Against the result's modulus."""
    rng = np.random.default_rng(2)
    z = (random_values(rng, 300, dtype) * rng.choice([1e-12, 1e-4, 0.3, 1], 300)).astype(dtype)
    with mp.workprec(150):
        exact = np.array([complex(COMPLEX[name](mp.mpc(value))) for value in z.tolist()])
    result = getattr(lmmc, name)(lmmc.from_numpy(z)).numpy()
    np.testing.assert_allclose(
        result, exact, rtol=(16 if name == "sinc" else 4) * np.finfo(dtype).eps
    )


def assert_same_parts(result, expected):
    for ours, theirs in [(result.real, expected.real), (result.imag, expected.imag)]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)
        zero = theirs == 0
        np.testing.assert_array_equal(np.signbit(ours[zero]), np.signbit(theirs[zero]))


@pytest.mark.skipif(np.__version__.startswith("1."), reason="NumPy 1 has acosh(0 + NaN j) wrong")
@complex_dtypes
def test_complex_special_cases(dtype, isa):
    """The Array API standard defines these through exp and log, whose cases are C's Annex G."""
    parts = [-INF, -2, -1, -0.0, 0.0, 1, INF, NAN]
    z = np.array([complex(*pair) for pair in itertools.product(parts, parts)])
    ours = lmmc.from_numpy(z.astype(dtype))

    def mapped(values, real, imag):
        return np.array([complex(real(w.real), imag(w.imag)) for w in values])

    def log_in_base(base):
        return mapped(np.log(z), *[lambda part: part / np.log(base)] * 2)

    with np.errstate(all="ignore"):
        expected = {name: getattr(np, name)(z) for name in [*IN_ANNEX_G, "angle", "abs"]}
        expected["expm1"] = mapped(np.exp(z), lambda x: x - 1, float)
        expected["log1p"] = np.log(mapped(z, lambda x: x + 1, float))
        expected |= {"log2": log_in_base(2), "log10": log_in_base(10)}
    for name, values in expected.items():
        assert_same_parts(getattr(lmmc, name)(ours).numpy(), values)
