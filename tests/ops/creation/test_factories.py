"""Constant, evenly spaced and random tensors."""

import math

import numpy as np
import pytest

import lmmc

from samples import ALL_DTYPES, assert_holds, assert_same, refused, values_of

SIZED = [lmmc.empty, lmmc.zeros, lmmc.ones, lmmc.rand, lmmc.randn]


@pytest.mark.parametrize("name", ALL_DTYPES)
def test_constants(name):
    dtype = getattr(lmmc, name)
    for shape in [(), (0, 2), (3, 37), (300, 300)]:
        assert_holds(lmmc.ones(shape, dtype=dtype), np.ones(shape), name)
        assert_holds(lmmc.zeros(shape, dtype=dtype), np.zeros(shape), name)  # in reused memory
        full = lmmc.full(shape, 3, dtype=dtype)
        assert_holds(full, np.full(shape, 3), name)
        assert_holds(lmmc.zeros_like(full), np.zeros(shape), name)
        assert_holds(lmmc.ones_like(full), np.ones(shape), name)
        assert_holds(lmmc.full_like(full, 2), np.full(shape, 2), name)
    for sizes in [(0,), (3,), (2, 4), (4, 2), (3, 0)]:
        assert_holds(lmmc.eye(*sizes, dtype=dtype), np.eye(*sizes), name)


@pytest.mark.parametrize("factory", SIZED)
def test_ways_to_give_sizes(factory):
    for sizes in [(3, 4), ((3, 4),), ([3, 4],), (np.int8(3), lmmc.tensor(4)), (np.array([3, 4]),)]:
        tensor = factory(*sizes, device="cpu")
        assert (tensor.shape, tensor.stride(), tensor.dtype) == ((3, 4), (4, 1), lmmc.float32)


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        (ValueError, -1),
        (ValueError, (1,) * 17),
        (ValueError, (2**40, 2**40)),
        (ValueError, (0, 2**40, 2**40)),
        (OverflowError, 2**63),
        (MemoryError, 2**60),
        (TypeError, 2.0),
        (TypeError, ((2,), 3)),
        (TypeError, None),
    ],
)
def test_bad_sizes(kind, size, no_leaks):
    for factory in SIZED:
        with refused(kind):
            factory(size)


def test_a_result_too_large_to_allocate(no_leaks):
    huge = lmmc.ones(1).expand(2**29, 2**29)
    for call in [huge.clone, huge.exp, lambda: huge @ huge, lambda: huge[None].sum(0)]:
        with refused(MemoryError):
            call()
    with refused(ValueError, "too large"):
        huge[..., None, None] + huge


def test_full_takes_its_dtype_from_the_value():
    dtypes = [lmmc.full((1,), value).dtype for value in (True, 1, 1.0, 1j)]
    assert dtypes == [lmmc.bool, lmmc.int64, lmmc.float32, lmmc.complex64]


def test_like_keeps_the_order_in_memory():
    source = lmmc.ones(2, 3).T
    assert lmmc.empty_like(source, dtype=lmmc.int8).stride() == (1, 3)
    assert lmmc.empty_like(source, memory_format=lmmc.contiguous_format).stride() == (2, 1)


@pytest.mark.parametrize(
    "bounds",
    [(0,), (1300,), (-3, 4), (2, 2), (10, -5, -3), (2**63 - 3, 2**63), (-(2**63), 2**63, 2**63)],
)
def test_integer_arange(bounds):
    assert_same(lmmc.arange(*bounds), np.array(range(*bounds), "int64"))


@pytest.mark.parametrize("bounds", [(2.5,), (0, 1, 0.1), (1, 1.3, 0.1), (5, -900, -0.5)])
def test_float_arange(bounds):
    np.testing.assert_allclose(lmmc.arange(*bounds, dtype=float).numpy(), np.arange(*bounds), 1e-15)
    assert lmmc.arange(*bounds).dtype is lmmc.float32


def test_arange_by_keyword():
    assert lmmc.arange(end=3).tolist() == [0, 1, 2]
    assert lmmc.arange(5, step=2, dtype=lmmc.float16).tolist() == [0, 2, 4]


@pytest.mark.parametrize(
    "bounds",
    [(0, 5, 0), (0, 5, -1), (-1,), (0, math.inf), (0, math.nan), (0, -1e-200, 1e-150)],
    ids=str,
)
def test_bad_arange(bounds):
    with refused(ValueError, "do not lead"):
        lmmc.arange(*bounds)


@pytest.mark.parametrize("steps", [0, 1, 2, 3, 10, 1301])
@pytest.mark.parametrize(("start", "end"), [(0.1, 0.7), (5, -3), (1j, 2)])
def test_linspace(start, end, steps):
    expected = np.linspace(start, end, steps)
    result = lmmc.linspace(start, end, steps, dtype=getattr(lmmc, expected.dtype.name)).numpy()
    np.testing.assert_allclose(result, expected, 0, 2e-15)
    assert (result[:: max(steps - 1, 1)] == [start, end][:steps]).all()


def test_linspace_extremes():
    assert lmmc.linspace(-1e308, 1e308, 3, dtype=float).tolist() == [-1e308, 0, 1e308]
    assert lmmc.linspace(0, 10, 5, dtype=int).tolist() == [0, 2, 5, 7, 10]
    with refused(ValueError):
        lmmc.linspace(0, 1, -1)


def test_a_seed_repeats_the_stream():
    def draw(seed):
        lmmc.manual_seed(seed)
        return [t.tolist() for t in (lmmc.rand(3), lmmc.randn(3), lmmc.randint(99, (3,)))]

    assert draw(1) == draw(1) != draw(-1)


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64", "complex64"])
def test_distributions(name):
    lmmc.manual_seed(0)
    dtype = getattr(lmmc, name)
    uniform = values_of(lmmc.rand(300, 300, dtype=dtype)).real.astype(float)
    assert uniform.min() >= 0 and uniform.max() < 1
    assert (uniform.mean(), uniform.var()) == pytest.approx((1 / 2, 1 / 12), abs=0.005)
    normal = values_of(lmmc.randn(300, 300, dtype=dtype)).astype(complex)
    assert (normal.mean(), normal.var()) == pytest.approx((0, 1), abs=0.02)
    for shape in [(), (0, 3)]:
        assert lmmc.rand(shape, dtype=dtype).shape == lmmc.randn(shape, dtype=dtype).shape == shape


def test_randint():
    lmmc.manual_seed(0)
    assert set(lmmc.randint(-2, 2, (200,)).tolist()) == {-2, -1, 0, 1}
    assert set(lmmc.randint(2, size=(50,), dtype=lmmc.bool).tolist()) == {False, True}
    assert lmmc.randint(2**64 - 1, 2**64, (), dtype=lmmc.uint64).item() == 2**64 - 1


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (ValueError, lambda: lmmc.randint(3, 3, (1,))),
        (TypeError, lambda: lmmc.randint(0, 3)),
        (TypeError, lambda: lmmc.randint(0.5, (1,))),
        (OverflowError, lambda: lmmc.randint(257, (1,), dtype=lmmc.uint8)),
        (OverflowError, lambda: lmmc.randint(3, (1,), dtype=lmmc.bool)),
        (OverflowError, lambda: lmmc.randint(4098, (1,), dtype=lmmc.float16)),
        (TypeError, lambda: lmmc.rand(1, dtype=lmmc.int32)),
        (TypeError, lambda: lmmc.ones(1, dtype="float32")),
        (NotImplementedError, lambda: lmmc.ones(1, device="cuda")),
    ],
)
def test_bad_arguments(kind, call, no_leaks):
    with refused(kind):
        call()


WITH_OUT = {
    "zeros": ((3,), [0, 0, 0]),
    "ones": ((3,), [1, 1, 1]),
    "full": (((3,), 2.5), [2, 2, 2]),
    "arange": ((2.5,), [0, 1, 2]),
    "linspace": ((2, 6, 3), [2, 4, 6]),
    "logspace": ((0, 2, 3), [1, 10, 100]),
}


@pytest.mark.parametrize("name", WITH_OUT)
def test_out_gives_the_dtype(name):
    factory, (arguments, expected) = getattr(lmmc, name), WITH_OUT[name]
    memory = lmmc.full((6,), 9, dtype=lmmc.int16)
    for out in (memory[::-2], memory.new_empty(0)):
        assert factory(*arguments, out=out) is out
        assert out.tolist() == expected and out.dtype is lmmc.int16
    assert memory[::2].tolist() == [9, 9, 9]
    with refused(ValueError, "shape"):
        factory(*arguments, out=memory)
    with refused(TypeError, "int16"):
        factory(*arguments, out=memory[:3], dtype=lmmc.int32)
    with refused(ValueError, "read-only"):
        factory(*arguments, out=lmmc.frombuffer(bytes(3), dtype=lmmc.int8))


def test_empty_strided_takes_just_enough_memory():
    x = lmmc.empty_strided((3, 2), (-4, 1))
    assert (x.stride(), x.storage_offset(), len(x.storage())) == ((-4, 1), 8, 10)
    assert x.owns_data
    with refused(OverflowError):
        lmmc.empty_strided((4, 2), (2**62, 1))


def test_new():
    x = lmmc.arange(4)
    assert x.new().shape == (0,) and x.new(2, 1).tolist() == x.new(x[:2, None].shape).tolist()
    assert x.new(2).dtype is x.new([1.5]).dtype is lmmc.int64
    assert x.new(x[1:]).is_set_to(x[1:]) and x.new(x[1:].storage()).is_set_to(x)
