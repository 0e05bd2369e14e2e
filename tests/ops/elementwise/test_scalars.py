"""Python numbers as operands, and Python's operators."""

import functools
import math
import operator

import numpy as np
import pytest

import lmmc

from op_samples.exact import ROWS
from samples import (
    ALL_DTYPES,
    INTEGERS,
    assert_holds,
    assert_same,
    kind,
    name_of,
    refused,
    rounded,
    special_values,
    tensor_of,
)

COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()
DEFAULTS = {True: "bool", 3: "int64", 2.5: "float32", 2 + 1j: "complex64"}


def with_number(dtype, number):
    """A number's kind counts, and its width does not."""
    if "bifc".index(kind(DEFAULTS[number])) <= "bifc".index(kind(dtype)):
        return dtype
    return "complex128" if dtype == "float64" else DEFAULTS[number]


@pytest.mark.parametrize("row", [row for row in ROWS if row.arity == 2], ids=str)
def test_a_number_on_either_side(row):
    for dtype in ALL_DTYPES:
        values = rounded(np.arange(37) % 4 + 1, dtype)
        for number in DEFAULTS:
            common = with_number(dtype, number)
            if common in row.dtypes:
                row.check(row(tensor_of(values, dtype), number), [values, number], common)
                row.check(row(number, tensor_of(values, dtype)), [number, values], common)


def test_result_dtypes_match_pytorch(torch):
    for dtype in set(ALL_DTYPES) - {"float16"}:  # which PyTorch makes complex32
        for number in DEFAULTS:
            expected = torch.result_type(torch.ones(1, dtype=getattr(torch, dtype)), number)
            assert with_number(dtype, number) == name_of(expected)


@pytest.mark.parametrize("name", ARITHMETIC)
def test_operators(name):
    plain, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
    a = np.array([7, -3, 12], "float64" if name == "truediv" else "int64")
    b = np.array([2, 1, 3], a.dtype)
    x, y = lmmc.tensor(a), lmmc.tensor(b)
    assert_same(plain(x, y), plain(a, b))
    assert_same(plain(x, 2), plain(a, 2))
    assert_same(plain(5, y), plain(5, b))
    assert in_place(x, y) is x
    assert_same(x, plain(a, b))
    with pytest.raises(TypeError):
        plain(x, None)


def test_unary_operators():
    x = lmmc.tensor([-2, 3])
    assert [t.tolist() for t in (-x, +x, abs(x), ~x)] == [[2, -3], [-2, 3], [2, 3], [1, -4]]


@pytest.mark.parametrize("dtype", [d for d in ALL_DTYPES if kind(d) != "c"])
def test_comparisons_are_exact(dtype):
    values = special_values(dtype)
    numbers = [2**e + step for e in (0, 7, 8, 11, 24, 53, 63, 64, 128, 1023) for step in (-1, 0, 1)]
    numbers += [int(np.finfo("float64").max) + step for step in (-1, 0, 1)]
    numbers += [2**1024, 10**400, 0.5, 7.5, 2.0**63, 2.0**64, 1e300, math.inf, math.nan]
    if kind(dtype) == "f":
        values = np.append(values, rounded([2.0**e for e in (11, 24, 53, 64, 1023)], dtype))
    tensor = tensor_of(values, dtype)
    for number in [*numbers, *(-number for number in numbers)]:
        for compare in COMPARISONS:
            expected = [compare(value, number) for value in values.tolist()]
            assert compare(tensor, number).tolist() == expected, (compare, number)
            expected = [compare(number, value) for value in values.tolist()]
            assert getattr(lmmc, compare.__name__)(number, tensor).tolist() == expected


@pytest.mark.parametrize("dtype", [lmmc.float16, lmmc.bfloat16, lmmc.float32, lmmc.complex64])
def test_a_float_equals_its_own_rounding(dtype):
    assert lmmc.tensor(0.1, dtype=dtype) == 0.1


def test_signed_and_unsigned_tensors_compare_exactly(isa):
    a, b = np.meshgrid(
        special_values("int64"), np.array([0, 2**63 - 2, 2**63, 2**64 - 1], "uint64")
    )
    pairs = list(zip(a.ravel().tolist(), b.ravel().tolist(), strict=True))
    x, y = lmmc.tensor(a.ravel()), lmmc.tensor(b.ravel())
    for compare in COMPARISONS:
        assert compare(x, y).tolist() == [compare(p, q) for p, q in pairs]
        assert compare(y, x).tolist() == [compare(q, p) for p, q in pairs]


@pytest.mark.parametrize("whole", ["int32", "uint32", "int64"])
@pytest.mark.parametrize("real", ["bfloat16", "float32"])
def test_integer_and_float_tensors_compare_beyond_float32(whole, real):
    numbers = [2**24 - 1, 2**24, 2**24 + 1]
    x = lmmc.tensor(numbers, dtype=getattr(lmmc, whole))
    y = lmmc.tensor([2**24], dtype=getattr(lmmc, real))
    for compare in (operator.eq, operator.lt, operator.le):
        assert compare(x, y).tolist() == [compare(n, 2**24) for n in numbers]
        assert compare(y, x).tolist() == [compare(2**24, n) for n in numbers]


@pytest.mark.parametrize("dtype", INTEGERS)
def test_an_int_never_wraps(dtype, no_leaks):
    limits, x = np.iinfo(dtype), lmmc.zeros(1, dtype=getattr(lmmc, dtype))
    uses = [
        lambda n: x + n,
        lambda n: x.clone().add_(x + 1, alpha=n),
        lambda n: x.clamp(n, n),
        lambda n: lmmc.where(x == 0, n, x),
        lambda n: x.clone().fill_(n),
        lambda n: x.clone().copy_([n]),
        lambda n: lmmc.full_like(x, n),
        lambda n: lmmc.tensor([n], dtype=x.dtype),
        lambda n: lmmc.arange(n, n + 1, dtype=x.dtype),
    ]
    for use in uses:
        for number in (limits.min, limits.max):
            assert_holds(use(number), np.array([number], dtype), dtype)
        for number in (limits.min - 1, limits.max + 1, 10**400):
            with refused(OverflowError):
                use(number)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_a_float_never_saturates(dtype, no_leaks):
    limits, x = np.iinfo(dtype), lmmc.zeros(1, dtype=getattr(lmmc, dtype))
    uses = [
        lambda n: x.clone().fill_(n),
        lambda n: x.clone().copy_([n]),
        lambda n: x.masked_fill(x == 0, n),
        lambda n: x.index_fill(0, x.long(), n),
        lambda n: x.scatter(0, x.long(), n),
        lambda n: lmmc.nn.functional.pad(x, (1, -1), value=n),
        lambda n: lmmc.full_like(x, n),
        lambda n: lmmc.tensor([n], dtype=x.dtype),
        lambda n: lmmc.tensor([np.float64(n)], dtype=x.dtype),
        lambda n: lmmc.linspace(n, n, 1, dtype=x.dtype),
    ]
    end, below = float(limits.max + 1), min(limits.min - 1.0, math.nextafter(limits.min, -math.inf))
    for use in uses:
        for number in (math.nextafter(below, 0), math.nextafter(end, 0)):
            assert_holds(use(number), np.array([int(number)], dtype), dtype)
        for number in (below, end, math.inf, math.nan):
            with refused(OverflowError):
                use(number)
    for index in (0, slice(None), [0]):
        with refused(OverflowError):
            x[index] = end
    assert x.tolist() == [0]


def test_a_sequence_of_floats_never_saturates():
    assert lmmc.arange(0, 199.5, 100, dtype=lmmc.int8).tolist() == [0, 100]
    assert lmmc.logspace(0, 2, 3, dtype=lmmc.int8).tolist() == [1, 10, 100]
    for make in (lmmc.arange, lmmc.logspace):
        with refused(OverflowError):
            make(0, 200.5, 100, dtype=lmmc.int8)


@pytest.mark.parametrize(("number", "builtin"), [(math.nan, ValueError), (math.inf, OverflowError)])
def test_int_raises_as_it_does_for_a_float(number, builtin):
    with refused(builtin):
        int(lmmc.tensor(number))


def test_wide_ints_meet_floats():
    assert (lmmc.ones(1).double() * 10**30).item() == 1e30
    assert (lmmc.tensor([1]) / 2**70).item() == 2.0**-70
    assert (lmmc.ones(1).double() * int(1.5e308)).item() == 1.5e308
    with refused(OverflowError):
        lmmc.ones(1) * 2**1024


def test_a_half_op_keeps_the_number_in_float32():
    assert (lmmc.tensor([2.0**-10], dtype=lmmc.float16) * 2.0**20).item() == 1024


def test_numpy_scalars_count_as_numbers():
    assert_holds(lmmc.ones(1) * np.float64(2), [2], "float32")
    assert_holds(lmmc.ones(1).char() + np.int64(2), [3], "int8")
    assert (lmmc.tensor([2**53 + 1]) > np.longdouble(2**53)).item()


@pytest.mark.parametrize("exponent", [2, 2.0, 0.5, -1, -1.0, 3, 0, 1])
def test_common_exponents(exponent):
    array = np.array([0.25, 4, 16], "float32")
    assert_same(lmmc.tensor(array) ** exponent, array**exponent)


@pytest.mark.parametrize("dtype", [lmmc.complex64, lmmc.complex128])
def test_whole_complex_powers_are_exact(dtype):
    bases, exponents = [1j, -3, 1 + 1j, 0, 2j], [2, 3, 10, 0, -3]
    result = lmmc.tensor(bases, dtype=dtype) ** lmmc.tensor(exponents)
    assert result.tolist() == [-1, -27, 32j, 1, 0.125j]


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float32", "float64", "complex64"])
def test_a_cube_is_two_multiplications(dtype, isa):
    array = (np.arange(-40, 41) * (1 + 2j if dtype == "complex64" else 1)).astype(dtype)
    assert_same(lmmc.from_numpy(array) ** 3, array * array * array)


def test_integer_powers():
    with refused(ValueError, "negative power"):
        lmmc.tensor([2]) ** -1
    result = lmmc.tensor([2, 1, -1, -1, 0]) ** lmmc.tensor([-1, -5, -3, -4, -1])
    assert result.tolist() == [0, 1, -1, 1, 0]


def test_one_sided_clamps():
    x = lmmc.tensor([-2, math.nan, 3])
    assert_holds(x.clamp(min=0), [0, math.nan, 3], "float32")
    assert_holds(x.clamp(max=0), [-2, math.nan, 0], "float32")


def test_alpha_takes_part_in_promotion():
    mask = lmmc.tensor([True, False])
    assert_holds(mask.add(mask, alpha=True), [True, False], "bool")
    assert_holds(mask.add(~mask, alpha=2), [True, True], "bool")
    assert_holds(mask.add(True, alpha=0), [True, False], "bool")
    assert_holds(mask.add(1, alpha=2), [3, 2], "int64")
    assert_holds(mask.add(mask, alpha=0.5), [1.5, 0], "float32")


SCALED = {
    "add": lambda x, y, n: x.add(y, alpha=n),
    "sub_": lambda x, y, n: x.sub_(y, alpha=n),
    "addcmul": lambda x, y, n: x.addcmul(y, y, value=n),
    "addcdiv": lambda x, y, n: x.addcdiv(y, y, value=n),
    "addr": lambda x, y, n: x.addr(y[0], y[1], alpha=n),
    "addmm": lambda x, y, n: x.addmm(y, y, alpha=n),
    "addbmm": lambda x, y, n: x.addbmm(y[None], y[None], alpha=n),
    "index_add": lambda x, y, n: x.index_add(0, lmmc.arange(2), y, alpha=n),
}


@pytest.mark.parametrize("name", SCALED)
def test_a_factor_of_zero_cancels_anything(name):
    term = lmmc.tensor([[math.nan, math.inf], [0, 2]], requires_grad=True)
    result = SCALED[name](lmmc.ones(2, 2), term, 0)
    result.sum().backward()
    assert result.tolist() == [[1, 1], [1, 1]] and term.grad.tolist() == [[0, 0], [0, 0]]


def test_integers_never_cut_a_fraction_from_a_setting():
    x, layers = lmmc.ones(2, 2, dtype=lmmc.int64), lmmc.nn.functional
    uses = [functools.partial(SCALED[name], x, x) for name in ("addmm", "addbmm", "index_add")]
    for use in (*uses, lambda n: layers.hardtanh(x, 0, n), lambda n: layers.threshold(x, n, 7)):
        assert use(2.0).tolist() == use(2).tolist()
        with refused(ValueError, "would lose the fraction of 1.5"):
            use(1.5)


def test_bad_arguments(no_leaks):
    x = lmmc.ones(2)
    for call in [x.clamp, lambda: x.div(2, rounding_mode="up"), lambda: x.gelu("fast")]:
        with refused(ValueError):
            call()
    for call in [lambda: x.add("1"), lambda: x.add(x, alpha=x), lambda: x.fill_(1j)]:
        with refused(TypeError):
            call()
    with refused(ValueError, r"add: shapes \(2,\) and \(3,\)"):
        x + lmmc.ones(3)
