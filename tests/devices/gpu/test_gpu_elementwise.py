"""Every elementwise primitive in every dtype: the CPU's bits, or the bound in docs/devices.md."""

import itertools

import numpy as np
import pytest
from codegen.op_table import OPS, transcendental

import lmmc
from lmmc._tensor.dispatch.attributes import primitive

from samples import ALL_DTYPES, EPSILON, kind, rounded, sample, special_values, tensor_of, values_of

EVERY_DTYPE = [*ALL_DTYPES, "float8_e4m3fn", "float8_e5m2"]
APPROXIMATE = {op.name for op in transcendental.ROWS}
APPROXIMATE |= set("elu softplus mish tanhshrink glu polar ldexp".split())
COMPLEX_APPROXIMATE = set("abs sqrt sgn div reciprocal div_or_zero addcdiv".split())
WEIGHTED = set("add_scaled sub_scaled addcmul addcdiv lerp".split())
ULPS = {"igamma": 4096, "igammac": 4096, "gelu_tanh": 1024}
# Their error is relative to terms of about this size, which cancel near their zeros.
CANCELLING = {"lgamma": 1, "digamma": 1, "logaddexp": 1, "logaddexp2": 1}
CASES = [
    (op, dtype)
    for op in OPS
    for dtype in ALL_DTYPES
    if op.family == "elementwise" and kind(dtype) in op.kinds
]


def columns_for(op, dtype):
    """Every mixture of special values, as far as that is few, and then random ones."""
    rng, arity = np.random.default_rng(op.id), len(op.operands.split())
    special = special_values(dtype)
    if kind(dtype) == "c":  # of which only finite ones have promised results
        parts = [0, 0.5, -1, 1, -3, 1e-20, 30]
        special = rounded([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    mixtures = rng.choice(special, (6000, arity))
    if len(special) ** arity < len(mixtures):
        mixtures = np.array(list(itertools.product(special, repeat=arity)))
    randoms = sample(rng, (3000, arity), dtype)
    if kind(dtype) in "fc":
        randoms = rounded(randoms * 10 ** rng.uniform(-3, 1.5, randoms.shape), dtype)
    columns = [tensor_of(column, dtype) for column in np.concatenate([mixtures, randoms]).T]
    if op.name == "where":
        columns[0] = tensor_of(sample(rng, columns[0].shape, "bool"), "bool")
    if op.divides and kind(dtype) == "i":
        columns[1].masked_fill_(columns[1] == 0, 3)
    for i in range(arity - op.parameters, arity):
        columns[i] = columns[i].abs()
    return columns


def assert_all(holds, columns, ours, theirs):
    wrong = np.flatnonzero(~holds)[:8]
    inputs = [values_of(column)[wrong] for column in columns]
    assert not len(wrong), f"{(~holds).sum()} of {inputs} give {ours[wrong]}, not {theirs[wrong]}"


def have_same_bits(ours, theirs):
    """Every NaN counts as one."""
    if ours.dtype.kind == "c":
        return have_same_bits(ours.real, theirs.real) & have_same_bits(ours.imag, theirs.imag)
    same = (ours == theirs) & (np.signbit(ours) == np.signbit(theirs))
    return same | (np.isnan(ours) & np.isnan(theirs))


@pytest.mark.sampled
@pytest.mark.parametrize(("op", "dtype"), CASES, ids=lambda x: getattr(x, "name", x))
def test_primitives(gpu, op, dtype):
    columns = columns_for(op, dtype)
    expected = primitive(op.name, *columns)
    result = primitive(op.name, *[column.to(gpu) for column in columns])
    assert result.dtype is expected.dtype
    ours, theirs = values_of(result), values_of(expected)
    holds = have_same_bits(ours, theirs)
    if kind(dtype) in "fc" and (
        op.name in APPROXIMATE or (kind(dtype) == "c" and op.name in COMPLEX_APPROXIMATE)
    ):
        tiny = lmmc.finfo(expected.dtype).tiny
        ulps = 1 if expected.itemsize == 2 else ULPS.get(op.name, 24)
        with np.errstate(all="ignore"):
            size = np.abs(theirs.astype(complex)) + tiny * 16 + CANCELLING.get(op.name, 0)
            if kind(dtype) == "c":  # where a product in an exponent magnifies its rounding
                holds |= ~np.isfinite(theirs)
                ulps *= 64 if op.name in ("pow", "sinc", "exp2") else 1
            holds |= np.abs(ours - theirs) <= ulps * EPSILON[dtype] * np.where(
                size < np.inf, size, 0
            )
    if dtype == "float64" and op.name in WEIGHTED:  # a step that overflows is taken another way
        with np.errstate(all="ignore"):
            is_extreme = np.any([abs(np.log10(abs(values_of(x)))) > 300 for x in columns], 0)
            holds |= is_extreme & np.isclose(ours, theirs, 4 * EPSILON[dtype], 0)
    assert_all(holds, columns, ours, theirs)


def every_kind_of(dtype):
    """All the values of a short dtype; of a long one, special ones, random ones and near ties."""
    rng, dtype = np.random.default_rng(0), getattr(lmmc, dtype)
    if dtype.itemsize <= 2:
        bits = np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}")
        return lmmc.from_numpy(bits).view(dtype)
    words = rng.integers(0, 2**64, 20_000, np.uint64) >> rng.integers(0, 64, 20_000, np.uint64)
    ties = (rng.integers(2**12, size=20_000) | 1) * 2.0 ** rng.integers(-40, 52, 20_000)
    ties *= rng.choice([1, 1 + 2**-23, 1 - 2**-24, 1 + 2**-52, -1], len(ties))
    numbers = [*special_values("float64"), *ties]
    return lmmc.cat(
        [lmmc.from_numpy(words).view(dtype), lmmc.tensor(numbers, dtype=float).to(dtype)]
    )


@pytest.mark.sampled
@pytest.mark.parametrize("target", EVERY_DTYPE)
@pytest.mark.parametrize("source", EVERY_DTYPE)
def test_conversions(gpu, source, target):
    x, dtype = every_kind_of(source), getattr(lmmc, target)
    results = x.to(gpu).to(dtype).cpu(), x.to(dtype)
    ours, theirs = (values_of(y.float() if "float8" in target else y) for y in results)
    assert_all(have_same_bits(ours, theirs), [x.to(lmmc.complex128)], ours, theirs)


@pytest.mark.parametrize("name", ["eq", "lt", "ge"])
def test_signed_and_unsigned_integers_compare_exactly(gpu, name):
    signed, unsigned = special_values("int64"), special_values("uint64")
    for a, b in [(signed[:, None], unsigned), (unsigned[:, None], signed)]:
        result = getattr(lmmc, name)(lmmc.tensor(a, device=gpu), lmmc.tensor(b, device=gpu))
        compare = getattr(int, f"__{name}__")
        assert result.tolist() == [[compare(x, y) for y in b.tolist()] for (x,) in a.tolist()]
