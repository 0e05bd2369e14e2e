"""The float8 dtypes: conversion, storage and exchange, and what every other op makes of them."""

import functools
import itertools
import pickle

import numpy as np
import pytest

import lmmc

from op_samples.forms import forms_of
from op_samples.table import ROWS, Maker, Values, attr, mapped
from samples import ALL_DTYPES, assert_holds, in_random_layout, refused, tensor_of, values_of

# The fraction bits and the exponent's bias, and the code that a number too large becomes.
FORMATS = {"float8_e4m3fn": (3, 7, 0x7E), "float8_e5m2": (2, 15, 0x7C)}
CODES = np.arange(256, dtype="uint8")


@pytest.fixture(params=FORMATS)
def name(request):
    return request.param


@functools.cache
def ladder(name):
    """What the codes from 0 to the overflow's would mean, if all were numbers."""
    fraction_bits, bias, overflow = FORMATS[name]
    exponent, fraction = np.divmod(np.arange(overflow + 1), 2**fraction_bits)
    return ((exponent > 0) + fraction / 2**fraction_bits) * 2.0 ** (np.maximum(exponent, 1) - bias)


def decoded(codes, name):
    sizes = np.full(128, np.nan)
    sizes[: FORMATS[name][2] + 1] = ladder(name)
    sizes[sizes == 2**16] = np.inf
    return np.concatenate([sizes, -sizes])[codes]


def encoded(values, name):
    values, steps = np.asarray(values, "float64"), ladder(name)
    ties = (steps[:-1] + steps[1:]) / 2
    low, high = (np.searchsorted(ties, np.abs(values), side) for side in ("left", "right"))
    codes = np.where(np.isnan(values), 0x7F, np.where(low % 2, high, low))
    return np.asarray(codes | np.signbit(values) << 7, "uint8")


def from_codes(codes, name):
    return lmmc.from_numpy(codes).view(getattr(lmmc, name))


def codes_of(tensor):
    return tensor.view(lmmc.uint8).numpy()


def hard_floats():
    """Every bfloat16, which takes in every tie, and the float32 on either side of each."""
    upper = np.arange(65536, dtype="uint32") << 16
    return np.concatenate([upper, upper + 1, upper - 1]).view("float32")


def test_every_code_converts_to_every_dtype(name, isa):
    tensor, values = from_codes(CODES, name), decoded(CODES, name)
    assert_holds(tensor.double(), values, "float64")
    assert (np.signbit(tensor.float().numpy()) == (CODES > 127)).all()
    for target in (getattr(lmmc, target) for target in ALL_DTYPES):
        expected = lmmc.from_numpy(values).to(target)
        np.testing.assert_array_equal(values_of(tensor.to(target)), values_of(expected))
    (other,) = set(FORMATS) - {name}
    assert (codes_of(tensor.to(getattr(lmmc, other))) == encoded(values, other)).all()


@pytest.mark.parametrize("source", ALL_DTYPES)
def test_every_dtype_rounds_once(name, source, isa):
    steps = ladder(name)
    ties = (steps[:-1] + steps[1:]) / 2
    near = np.concatenate([ties * (1 - 2**-40), ties * (1 + 2**-40), ties - 1, ties + 1, [1e300]])
    tensors = [lmmc.from_numpy(values) for values in (hard_floats(), near, -near)]
    if source == "float16":
        tensors.append(lmmc.arange(65536).to(lmmc.uint16).view(lmmc.float16))
    for tensor in (tensor.to(getattr(lmmc, source)) for tensor in tensors):
        with np.errstate(invalid="ignore"):  # from signalling NaNs
            expected = encoded(values_of(tensor).real, name)
        assert (codes_of(tensor.to(getattr(lmmc, name))) == expected).all()


def test_conversion_matches_pytorch(name, torch, isa):
    floats, dtype = hard_floats(), getattr(torch, name)
    theirs = torch.from_numpy(floats).to(dtype).view(torch.uint8).numpy()
    assert (codes_of(lmmc.from_numpy(floats).to(getattr(lmmc, name))) == theirs).all()
    widened = torch.from_numpy(CODES).view(dtype).float().numpy()
    assert from_codes(CODES, name).float().numpy().tobytes() == widened.tobytes()
    ours, theirs = lmmc.finfo(getattr(lmmc, name)), torch.finfo(dtype)
    assert vars(ours) == {field: getattr(theirs, field) for field in vars(ours)}
    assert from_codes(CODES, name).type() == torch.empty(1, dtype=dtype).type()


@pytest.mark.peers
def test_conversion_matches_ml_dtypes_short_of_overflow(name):
    import ml_dtypes

    floats = hard_floats()
    with np.errstate(all="ignore"):
        theirs = floats.astype(getattr(ml_dtypes, name))
    numbers = ~np.isnan(theirs.astype("float32"))  # its e4m3fn overflows to NaN
    ours = lmmc.from_numpy(floats).to(getattr(lmmc, name))
    assert (codes_of(ours) == theirs.view("uint8"))[numbers].all()


@pytest.mark.peers
def test_exchange_shares_memory(name, torch):
    import ml_dtypes

    array = CODES.copy().view(getattr(ml_dtypes, name)).reshape(16, 16).T
    tensor = lmmc.from_numpy(array)
    assert tensor.dtype is getattr(lmmc, name) is lmmc.tensor(array[1, 1]).dtype
    assert lmmc.full((1,), array[1, 1]).item() == float(array[1, 1])
    for back in (tensor.numpy(), np.asarray(tensor)):
        assert back.dtype == array.dtype and np.shares_memory(back, array)
    theirs = torch.from_dlpack(tensor)
    assert theirs.dtype is getattr(torch, name) and theirs.data_ptr() == tensor.data_ptr()
    assert lmmc.from_dlpack(theirs).dtype is tensor.dtype


def test_safetensors_cross_with_pytorch(name, torch, tmp_path):
    from safetensors.torch import load_file, save_file

    lmmc.save({"x": from_codes(CODES, name)}, tmp_path / "ours.safetensors")
    theirs = load_file(tmp_path / "ours.safetensors")
    assert theirs["x"].dtype is getattr(torch, name)
    save_file(theirs, tmp_path / "theirs.safetensors")
    back = lmmc.load(tmp_path / "theirs.safetensors")["x"]
    assert back.dtype is getattr(lmmc, name) and (codes_of(back) == CODES).all()


def test_moving_keeps_every_bit(name):
    codes = CODES.reshape(16, 16)
    x = from_codes(in_random_layout(np.random.default_rng(0), codes), name)
    order, odd = np.arange(16)[::-1].copy(), codes % 2 == 1
    index, mask = lmmc.from_numpy(order), lmmc.from_numpy(odd)
    for moved, expected in [
        (x.T.contiguous(), codes.T),
        (lmmc.cat([x, x.flip(1)]), np.concatenate([codes, codes[:, ::-1]])),
        (x[index], codes[order]),
        (x[mask], codes[odd]),
        (x.gather(1, index.expand(16, 16)), codes[:, order]),
        (lmmc.zeros_like(x).scatter_(1, index.expand(16, 16), x), codes[:, order]),
        (lmmc.where(mask, x, x.T), np.where(odd, codes, codes.T)),
        (x.masked_fill(mask, 0), np.where(odd, 0, codes)),
        (pickle.loads(pickle.dumps(x)), codes),
    ]:
        assert moved.dtype is x.dtype
        np.testing.assert_array_equal(codes_of(moved), expected)


def test_numbers_go_in_and_out(name):
    dtype = getattr(lmmc, name)
    x = lmmc.tensor([1, 2.4, -3], dtype=dtype)
    x[0] = 0.5
    assert x.tolist() == [0.5, 2.5, -3] and x[1].item() == 2.5 and dtype.itemsize == 1
    assert repr(x) == f"tensor([ 0.5000,  2.5000, -3.0000], dtype=lmmc.{name})"
    assert lmmc.eye(2, dtype=dtype).tolist() == [[1, 0], [0, 1]]
    assert lmmc.ones(2, dtype=dtype).tolist() == lmmc.full((2,), 1.01, dtype=dtype).tolist()


def test_a_number_past_the_range_compares_exactly(name):
    greatest = lmmc.full((1,), lmmc.finfo(getattr(lmmc, name)).max, dtype=getattr(lmmc, name))
    for number in (1e6, 10**6, lmmc.inf):
        assert greatest < number and greatest != number and not greatest >= number


def test_arithmetic_says_to_convert(name, tmp_path):
    x = lmmc.ones(2, 2, dtype=getattr(lmmc, name))
    for op in (lambda: x + x, lambda: x * 2, lambda: x @ x, x.sum, x.exp_, x.sort):
        with refused(TypeError, rf"{name} is for storage only; convert with \.float\(\)"):
            op()
    assert_holds(x * lmmc.tensor([0.1, 1000]), [[0.1, 1000]] * 2, "float32")
    with refused(TypeError, ".safetensors can"):
        lmmc.save(x, tmp_path / "x.npy")


# Their answers depend on the dtype itself, or on no values.
ABOUT_THE_DTYPE = {
    "element_size",
    "itemsize",
    "nbytes",
    "empty",
    "empty_like",
    "empty_strided",
    "new_empty",
    "new_empty_strided",
}


def outcome(form, call, name, narrowed):
    """With all floats rounded to float8, and those at the `narrowed` positions held in it."""
    positions = itertools.count()

    def argument(value):
        if isinstance(value, attr):
            return getattr(lmmc, value.name)
        if not isinstance(value, Values):
            return value
        if value.dtype != "float32":
            return tensor_of(value.array, value.dtype).clone()
        tensor = from_codes(encoded(value.array, name), name).clone()
        return tensor if next(positions) in narrowed else tensor.float()

    arguments, options = mapped(argument, (call.arguments, call.options))
    try:
        return form(*arguments, **options)
    except (lmmc.Error, TypeError) as refusal:
        return refusal


def assert_as_in_float32(ours, wide):
    if isinstance(wide, lmmc.Tensor):
        expected = wide.to(ours.dtype).cdouble().numpy()
        assert ours.shape == expected.shape
        np.testing.assert_allclose(ours.cdouble().numpy(), expected, 1e-5, 1e-5)
    elif isinstance(wide, tuple | list):
        for our_item, wide_item in zip(ours, wide, strict=True):
            assert_as_in_float32(our_item, wide_item)
    elif isinstance(wide, int | float | complex):
        np.testing.assert_equal(ours, wide)


@pytest.mark.parametrize("op", sorted({row.name for row in ROWS} - ABOUT_THE_DTYPE))
def test_every_op_refuses_or_answers_as_in_float32(op):
    rows = [row for row in ROWS if row.name == op]
    calls = [call for row in rows for call in row.calls(Maker("float32", 0, False))]
    mixes = [("float8_e4m3fn", range(100)), ("float8_e5m2", [0]), ("float8_e5m2", [1])]
    for call, form, (name, narrowed) in itertools.product(calls, forms_of(op), mixes):
        ours, wide = outcome(form, call, name, narrowed), outcome(form, call, name, ())
        if isinstance(wide, Exception):
            continue
        if isinstance(ours, Exception):
            assert isinstance(ours, lmmc.Error) and name in str(ours)
        else:
            assert_as_in_float32(ours, wide)
