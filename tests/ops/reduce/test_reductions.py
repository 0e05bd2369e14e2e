"""sum, mean and the extremes, over any axes, layout and dtype."""

import itertools
import math

import numpy as np
import pytest

import lmmc

from samples import (
    ALL_DTYPES,
    EPSILON,
    assert_holds,
    assert_same,
    bytes_of,
    kind,
    name_of,
    random_array,
    refused,
    rounded,
    tensor_of,
    threads,
    values_of,
)

EXTREMES = ["amin", "amax", "argmin", "argmax"]
# Between them: one run, rows, columns, few outputs, short rows, several tiles, and chunks.
LARGE_SHAPES = [
    (16384,), (70_001,), (3, 20_001), (20_001, 3), (17, 4100), (4100, 17), (260, 270),
    (2, 9000, 2), (33, 5, 130), (3, 3, 2500, 3),
]  # fmt: skip


def axis_subsets(ndim):
    return [axes for n in range(1, ndim + 1) for axes in itertools.combinations(range(ndim), n)]


def reference(name, values, axes, keepdim):
    if not name.startswith("arg"):
        return getattr(np, name)(values, axes, keepdims=keepdim)
    kept = [size for axis, size in enumerate(values.shape) if axis not in axes]
    rows = np.moveaxis(values, axes, range(-len(axes), 0)).reshape(*kept, -1)
    result = getattr(np, name)(rows, -1)
    return np.expand_dims(result, axes) if keepdim else result


def check_all(rng, shape, dtype):
    """Small whole numbers, so that sums are exact and extremes tie."""
    values = rng.integers(0 if dtype[0] == "u" else -100, 100, shape)
    if kind(dtype) == "c":
        values = values + 1j * rng.integers(-100, 100, shape)
    values = values > 98 if dtype == "bool" else rounded(values, dtype)
    exact = values.astype({"f": "float64", "c": "complex128"}.get(kind(dtype), "int64"))
    sum_dtype = dtype if kind(dtype) in "fc" or dtype == "uint64" else "int64"
    for axes in axis_subsets(len(shape)):
        tensor = tensor_of(values, dtype, rng if rng.random() < 0.6 else None)
        keepdim = bool(rng.integers(2))
        assert_holds(tensor.sum(axes, keepdim), exact.sum(axes, keepdims=keepdim), sum_dtype)
        if kind(dtype) in "fc":
            mean = tensor.mean(axes, keepdim)
            assert name_of(mean.dtype) == dtype
            expected = exact.mean(axes, keepdims=keepdim)
            np.testing.assert_allclose(
                values_of(mean), expected, EPSILON[dtype], 1e-7 * (dtype == "float16")
            )
        for name in EXTREMES if kind(dtype) != "c" else []:
            result = getattr(tensor, name)(axes, keepdim)
            expected = reference(name, exact, axes, keepdim)
            assert_holds(result, expected, "int64" if name.startswith("arg") else dtype)


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_small_shapes(dtype, isa):
    rng = np.random.default_rng(0)
    for shape in [(1,), (5,), (131,), (1, 1), (9, 35), (4, 1, 19), (2, 3, 4, 5)]:
        check_all(rng, shape, dtype)


@pytest.mark.parametrize("dtype", ["int8", "int64", "float16", "float32", "float64", "complex64"])
def test_large_shapes(dtype, isa):
    rng = np.random.default_rng(1)
    for shape in LARGE_SHAPES:
        check_all(rng, shape, dtype)


@pytest.mark.parametrize("shape", [(7,), (5000,), (70_001,), (300, 270), (20_001, 3)])
@pytest.mark.parametrize("special", [np.nan, np.inf, -np.inf])
def test_special_values_anywhere(shape, special, isa):
    rng = np.random.default_rng(2)
    for dtype, positions in itertools.product(["float32", "float64"], [[0], [-1], [5, -2]]):
        array = random_array(rng, shape, dtype)
        array.flat[positions] = special
        tensor = lmmc.from_numpy(array)
        for axes in axis_subsets(len(shape)):
            for name in EXTREMES:
                assert_same(getattr(tensor, name)(axes), reference(name, array, axes, False))
            expected = array.sum(axes, "float64")
            np.testing.assert_allclose(tensor.sum(axes).numpy(), expected, atol=1e-3)


@pytest.mark.parametrize("value", [-np.inf, np.inf, np.nan, -(2**63), 2**63 - 1])
def test_the_first_of_equals_wins(value):
    tensor = lmmc.full((40, 3000), value)
    for name, dim in itertools.product(["argmin", "argmax"], [None, 0, 1]):
        assert not getattr(tensor, name)(dim).numpy().any()


@pytest.mark.parametrize("dtype", ["int8", "int32", "float32", "float64"])
def test_an_extreme_is_found_at_every_place_in_a_row(dtype, isa):
    for length in [*range(1, 70), 129, 257, 515, 1030]:
        steps = np.triu(np.ones((length, length), dtype))  # row i first reaches its top at i
        cases = [steps]
        if dtype.startswith("float"):  # opposite infinities make a row's sum NaN, as a NaN does
            cases += [np.where(steps, top, -np.inf).astype(dtype) for top in (np.inf, np.nan)]
        for array in cases:
            assert lmmc.tensor(array).argmax(1).tolist() == list(range(length))
            assert lmmc.tensor(-array).argmin(1).tolist() == list(range(length))
            assert_same(lmmc.tensor(array).amax(1), array.max(1))


def test_repeated_elements():
    array = np.broadcast_to(np.arange(50.0).reshape(50, 1), (40, 50, 60))
    tensor = lmmc.arange(50.0).double().view(50, 1).expand(40, 50, 60)
    for name, axes in itertools.product(["sum", *EXTREMES], axis_subsets(3)):
        assert_same(getattr(tensor, name)(axes), reference(name, array, axes, False))


def test_empty_and_0d():
    empty = lmmc.zeros(0, 3)
    assert empty.sum(0).tolist() == [0, 0, 0]
    assert empty.sum().item() == 0
    assert math.isnan(empty.mean().item())
    assert np.isnan(empty.mean(0).numpy()).all()
    for name in [*EXTREMES, "min", "max"]:
        with refused(ValueError, "no elements"):
            getattr(empty, name)(0)
    assert empty.amax(1).shape == empty.sum(1).shape == (0,)
    for dim in (None, 0, -1):
        assert lmmc.tensor(3.0).sum(dim, keepdim=True).tolist() == 3
        assert lmmc.tensor(3.0).argmax(dim).tolist() == 0


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_error_does_not_grow_with_length(dtype, isa):
    tenth = np.array(0.1, dtype).item()
    tensor = lmmc.full((500_000, 2), 0.1, dtype=getattr(lmmc, dtype))
    for total in [tensor.sum(0)[0], tensor.sum() / 2, tensor.view(20, -1).sum(1)[0] * 10]:
        assert total.item() == pytest.approx(tenth * 500_000, rel=8 * EPSILON[dtype], abs=0)


@pytest.mark.parametrize("dtype", [lmmc.float16, lmmc.bfloat16])
def test_halves_accumulate_widely(dtype):
    assert lmmc.ones(4096, 20, dtype=dtype).sum(0).tolist() == [4096] * 20
    assert lmmc.full((100_000,), 1024, dtype=dtype).mean().item() == 1024


@pytest.mark.parametrize("shape", [(300_001,), (700, 300), (70_001, 3), (50, 60, 70)])
def test_same_bits_on_any_number_of_threads(shape):
    rng = np.random.default_rng(3)
    for dtype, axes in itertools.product(["float32", "float64"], axis_subsets(len(shape))):
        tensor, results = lmmc.from_numpy(random_array(rng, shape, dtype)), set()
        for count in (1, 2, 7):
            with threads(count):
                results.add(bytes_of(tensor.sum(axes)) + bytes_of(tensor.argmax(axes)))
        assert len(results) == 1


def test_dtype_argument_converts_the_terms_first():
    assert lmmc.tensor([0.9, 0.9]).sum(dtype=lmmc.int32).item() == 0
    assert_holds(lmmc.tensor([200, 100]).sum(dtype=lmmc.uint8), 44, "uint8")
    assert_holds(lmmc.tensor([1, 2]).mean(dtype=lmmc.float64), 1.5, "float64")
    assert_holds(lmmc.tensor([2049, -2048]).sum(dtype=lmmc.float16), 0, "float16")
    assert_holds(lmmc.tensor([1, -1]).sum(dtype=lmmc.bool), True, "bool")
    assert_holds(lmmc.tensor([-1, -2]).char().sum(dtype=lmmc.float32), -3, "float32")


def test_out():
    array = np.arange(12.0).reshape(3, 4)
    tensor, out = lmmc.tensor(array), lmmc.zeros(8)[::-2]
    assert lmmc.sum(tensor, 0, out=out) is out
    assert out.tolist() == array.sum(0).tolist()
    assert_same(lmmc.sum(tensor, 0, out=tensor[1]), array.sum(0))


def test_out_widens_the_sum_as_in_pytorch():
    terms = lmmc.tensor([2.0**24, 1])
    assert lmmc.sum(terms, 0, out=lmmc.zeros((), dtype=lmmc.float64)).item() == 2**24 + 1
    halves = lmmc.full((100,), 1000, dtype=lmmc.float16)
    assert lmmc.sum(halves, 0, out=lmmc.zeros(())).item() == 100_000


@pytest.mark.parametrize("name", ["min", "max"])
def test_min_and_max(name):
    array = np.array([[3, 1, 3], [0, 5, 0]])
    tensor, function = lmmc.tensor(array), getattr(lmmc, name)
    assert_same(function(tensor), getattr(array, name)())
    assert_same(function(tensor, tensor[0]), getattr(np, f"{name}imum")(array, array[0]))
    result = function(tensor, dim=1, keepdim=True)
    assert_same(result.values, getattr(array, name)(1, keepdims=True))
    assert_same(result.indices, getattr(array, f"arg{name}")(1, keepdims=True))

    values, indices = lmmc.empty(0, dtype=lmmc.int64), tensor[0]
    result = function(tensor, 0, out=(values, indices))
    assert result.values is values and result.indices is indices
    assert_same(values, getattr(array, name)(0))
    assert_same(indices, getattr(array, f"arg{name}")(0))


def test_a_refused_pair_of_outputs_changes_neither():
    tensor = lmmc.tensor([[1.0, 2], [3, 4]])
    for value_count, index_count in [(2, 3), (3, 2)]:
        out = lmmc.zeros(value_count), lmmc.zeros(index_count, dtype=lmmc.int64)
        with refused(ValueError, "shape"):
            lmmc.max(tensor, 0, out=out)
        assert not out[0].numpy().any() and not out[1].numpy().any()
    for out in [lmmc.zeros(2, 2), (lmmc.zeros(2),), (1, 2)]:
        with refused(TypeError, "tuple of 2|a Tensor"):
            lmmc.max(tensor, 0, out=out)


def test_bad_arguments(no_leaks):
    tensor = lmmc.ones(2, 3)
    with refused(IndexError, "axis 2"):
        tensor.sum(2)
    with refused(ValueError, "repeated"):
        tensor.sum((0, -2))
    with refused(TypeError):
        tensor.sum(0.5)
    with refused(TypeError, "int64"):
        tensor.long().mean()
    with refused(TypeError, "complex64"):
        tensor.cfloat().max()
    with refused(TypeError):
        tensor.max(0, other=tensor)


@pytest.mark.parametrize("keepdim", [False, True])
@pytest.mark.parametrize("axis", [0, -1])
def test_values_picked_by_their_indices(axis, keepdim):
    array = random_array(np.random.default_rng(4), (130, 150))
    array[7, 9] = np.nan
    values, indices = lmmc.from_numpy(array).max(axis, keepdim)
    assert_same(values, array.max(axis, keepdims=keepdim))
    assert_same(indices, array.argmax(axis, keepdims=keepdim))
    assert values.owns_data and values.base is None


@pytest.mark.parametrize("length", [2, 40, 9000])
@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_an_extreme_zero_has_the_sign_of_the_one_indexed(length, zero, isa):
    x = lmmc.full((3, length), -zero)
    x[:, 0] = zero
    for values, indices in (x.min(1), x.max(1)):
        assert indices.tolist() == [0] * 3
        assert bytes_of(values) == bytes_of(x[:, 0])


def test_more_elements_than_could_ever_be_visited_are_refused():
    one = lmmc.ones(1, dtype=lmmc.uint8)
    endless = one.expand(2**63 - 1)
    for call in (endless.any, endless.sum, endless.argmax, lambda: endless @ endless):
        with refused(ValueError, "too many elements"):
            call()
    with refused(ValueError, "too many elements"):
        lmmc.zeros(2).scatter_(0, endless, 1)
    assert lmmc.empty(2**63 - 1, 0, dtype=lmmc.uint8).sum().item() == 0


@pytest.mark.parametrize("op", [lmmc.argmin, lmmc.argmax])
def test_an_index_is_never_stored_where_it_could_wrap(op):
    with refused(TypeError, "int64"):
        op(lmmc.arange(300), out=lmmc.empty((), dtype=lmmc.int8))


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32", "float64", "complex64"])
def test_sums_of_a_few_alternating_outputs(dtype, isa):
    rng = np.random.default_rng(7)
    for shape in [(2, 32, 2), (3, 151, 3), (1, 9001, 2), (1, 6007, 9), (2, 77, 15), (2, 45, 31)]:
        values = rounded(rng.integers(0, 4, shape) * (1 + 2j if "complex" in dtype else 1), dtype)
        exact = values.astype({"f": "float64", "c": "complex128"}.get(kind(dtype), "int64"))
        total_dtype = dtype if kind(dtype) in "fc" else "int64"
        assert_holds(tensor_of(values, dtype).sum(1), exact.sum(1), total_dtype)
        if kind(dtype) == "f":
            values[:, ::7] = exact[:, ::7] = np.nan
            assert_holds(tensor_of(values, dtype).nansum(1), np.nansum(exact, 1), dtype)


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float32", "float64", "complex64"])
def test_sums_along_repeating_axes(dtype):
    values = rounded(
        np.arange(35).reshape(5, 1, 7, 1) * (1 + 2j if "complex" in dtype else 1), dtype
    )
    exact = values.astype({"f": "float64", "c": "complex128"}.get(kind(dtype), "int64"))
    total_dtype = "int64" if dtype == "int8" else dtype
    for shape, axes in itertools.product([(5, 3, 7, 40), (5, 0, 7, 2)], axis_subsets(4)):
        tensor, spread = tensor_of(values, dtype).expand(shape), np.broadcast_to(exact, shape)
        assert_holds(tensor.sum(axes), spread.sum(axes), total_dtype)
        if kind(dtype) in "fc" and spread.size:
            assert_holds(tensor.mean(axes), spread.mean(axes), dtype)
            assert_holds(
                lmmc.linalg.vector_norm(tensor.real, 1, axes),
                spread.real.sum(axes),
                name_of(tensor.real.dtype),
            )


@pytest.mark.parametrize("dtype", ["int16", "float16", "float32", "complex128"])
def test_one_result_from_many_stepped_runs(dtype):
    rng = np.random.default_rng(8)
    for shape in [(37, 301), (3, 11, 1001), (2, 4, 129, 81)]:
        values = rounded(rng.integers(-9, 10, shape), dtype)
        tensor, picked = tensor_of(values, dtype)[..., 1:, ::-2], values[..., 1:, ::-2]
        exact = picked.astype("complex128" if kind(dtype) == "c" else "float64")
        assert_holds(tensor.sum(), exact.sum(), "int64" if dtype == "int16" else dtype)
        assert tensor.count_nonzero() == np.count_nonzero(picked)
        if kind(dtype) != "i":
            assert tensor.var().item() == pytest.approx(exact.var(ddof=1), 4 * EPSILON[dtype])
            assert tensor.norm(np.inf) == abs(exact).max()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_equal_rows_have_equal_sums(dtype, isa):
    rng = np.random.default_rng(9)
    for length in (32, 33, 47, 64, 65, 100, 129, 1001):
        row, weights = lmmc.tensor(rng.standard_normal((2, length)).astype(dtype))
        rows = row.repeat(37, 1)
        for sums in (rows.sum(1), rows.nansum(1), rows @ weights):
            assert (sums == sums[0]).all()
