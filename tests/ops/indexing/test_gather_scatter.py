"""Gathers, scatters and `nonzero` against NumPy, at sizes that reach every path of their walks."""

import numpy as np
import pytest

import lmmc

from samples import (
    ALL_DTYPES,
    INTEGERS,
    NUMPY_DTYPES,
    assert_holds,
    assert_same,
    bytes_of,
    from_array,
    random_array,
    refused,
    sample,
    tensor_of,
    threads,
)

pytestmark = pytest.mark.any_device

SHAPES = [(40_001,), (3, 5000), (5000, 3), (70, 1100), (2, 37, 3, 50), (33, 1, 40), (5, 4)]
REDUCTIONS = {"sum": np.add, "prod": np.multiply, "amin": np.minimum, "amax": np.maximum}


def cases(seed, dtypes):
    """With each shape and axis: generators of values and of layouts, a dtype, an index count."""
    rng = np.random.default_rng(seed)
    for shape in SHAPES:
        for axis in range(len(shape)):
            for layouts in (None, rng):
                count = int(rng.integers(shape[axis] // 2 + 1, shape[axis] + 5))
                yield rng, layouts, str(rng.choice(dtypes)), shape, axis, count


def resized(shape, axis, size):
    return (*shape[:axis], size, *shape[axis + 1 :])


def index_tensor(rng, layouts, index):
    fitting = [name for name in INTEGERS if np.can_cast(np.min_scalar_type(index.max()), name)]
    signed = [name for name in fitting if name[0] == "i" and np.iinfo(name).min <= index.min()]
    dtype = str(rng.choice(signed if index.min() < 0 else fitting)) if layouts else "int64"
    return tensor_of(index, dtype, layouts)


def places(index, axis):
    coordinates = list(np.indices(index.shape, sparse=True))
    coordinates[axis] = index
    return tuple(coordinates)


def combined(reduce, array, where, values):
    """One after the other, as `ufunc.at` does it, but in double precision and with exact sums."""

    def applied(start, terms):
        with np.errstate(all="ignore"):
            REDUCTIONS[reduce].at(start, where, terms)
        return start

    wide = {"f": "float64", "c": "complex128"}.get(array.dtype.kind, array.dtype)
    array, values = array.astype(wide), values.astype(wide)
    if reduce != "sum" or array.dtype.kind not in "fc":
        return applied(array, values)
    start, terms = (np.round(each * 2**26) / 2**26 for each in (array, values))
    return applied(array - start, values - terms) + applied(start, terms)


def test_gathers(isa):
    for rng, layouts, dtype, shape, axis, count in cases(1, ALL_DTYPES):
        array = sample(rng, shape, dtype)
        tensor = tensor_of(array, dtype, layouts)
        index = rng.integers(-shape[axis], shape[axis], resized(shape, axis, count))
        result = tensor.take_along_dim(index_tensor(rng, layouts, index), axis)
        assert_holds(result, np.take_along_axis(array, index, axis), dtype)

        vector = rng.integers(0, shape[axis], count)
        out = tensor_of(np.zeros(index.shape), dtype, layouts)
        lmmc.index_select(tensor, axis, index_tensor(rng, layouts, vector), out=out)
        assert_holds(out, array.take(vector, axis), dtype)


@pytest.mark.parametrize("whole_slices", [False, True])
def test_scatters_take_effect_in_order(isa, whole_slices):
    real = [dtype for dtype in ALL_DTYPES if "complex" not in dtype]
    for rng, layouts, dtype, shape, axis, count in cases(2 + whole_slices, real):
        source_shape = resized(shape, axis, count)
        array, values = sample(rng, shape, dtype), sample(rng, source_shape, dtype)
        index_shape = resized((1,) * len(shape), axis, count) if whole_slices else source_shape
        index = rng.integers(0, shape[axis], index_shape)
        by = index_tensor(rng, layouts, index).expand(source_shape)
        where = places(np.broadcast_to(index, source_shape), axis)
        tensor, source = tensor_of(array, dtype, layouts), tensor_of(values, dtype, layouts)

        reduce = str(rng.choice(list(REDUCTIONS)))
        result = tensor.scatter_reduce(axis, by, source, reduce)
        assert_holds(result, combined(reduce, array, where, values), dtype)
        last = np.full(shape, -1)
        np.maximum.at(last, where, np.arange(values.size).reshape(source_shape))
        expected = np.where(last < 0, array, values.ravel()[last])
        assert_holds(tensor.scatter_(axis, by, source), expected, dtype)
        expected[where] = 1
        assert_holds(tensor.scatter_(axis, by, 1), expected, dtype)


def test_index_put_accumulates_in_order(isa):
    for rng, layouts, dtype, shape, axis, count in cases(4, ALL_DTYPES):
        picks = tuple(rng.integers(-size, size, count) for size in shape[: axis + 1])
        array, values = sample(rng, shape, dtype), sample(rng, (count, *shape[axis + 1 :]), dtype)
        tensor, by = tensor_of(array, dtype, layouts), [lmmc.tensor(pick) for pick in picks]
        tensor.index_put_(by, tensor_of(values, dtype, layouts), accumulate=True)
        assert_holds(tensor, combined("sum", array, picks, values), dtype)


@pytest.mark.parametrize("axis", [0, 1])
def test_sums_have_the_same_bits_at_any_thread_count(axis):
    rng = np.random.default_rng(5)
    values = lmmc.tensor(sample(rng, (300, 700), "float32"))
    index = lmmc.tensor(rng.integers(0, 5, (300, 700)))
    vector = index.select(1 - axis, 0)
    results = set()
    for count in (1, 2, 7):
        with threads(count):
            sums = values.scatter_add(axis, index, values), values.index_add(axis, vector, values)
            results.add(tuple(map(bytes_of, sums)))
    assert len(results) == 1


@pytest.mark.parametrize("dtype", [lmmc.float16, lmmc.bfloat16])
def test_half_types_round_once(dtype):
    total, ones = lmmc.zeros(1, dtype=dtype), lmmc.ones(4096, dtype=dtype)
    index = lmmc.zeros(4096, dtype=lmmc.int64)
    assert total.scatter_add(0, index, ones).item() == 4096
    assert total.index_add(0, index, ones, alpha=2).item() == 8192
    assert total.put(index, ones, accumulate=True).item() == 4096
    assert total.index_put((index,), ones, accumulate=True).item() == 4096
    assert total.index_reduce(0, index, ones, "mean", include_self=False).item() == 1


def test_nonzero(isa):
    for rng, layouts, dtype, shape, _, _ in cases(6, NUMPY_DTYPES):
        is_kept = rng.random(shape) < rng.choice([0, 0.01, 0.5, 1])
        array = np.where(is_kept, sample(rng, shape, dtype), np.zeros((), dtype))
        assert_same(tensor_of(array, dtype, layouts).nonzero(), np.argwhere(array))


def test_nonzero_finds_the_start_of_every_row():
    for width in (3, 49, 107):  # times their rounded reciprocals, the last two fall short of 1
        mask = np.ones((2000, width), bool)
        assert_same(from_array(mask).nonzero(), np.argwhere(mask))


def test_writes_act_as_if_inputs_were_read_first():
    a = lmmc.tensor([2, 0, 1])
    assert a.scatter_(0, a, a).tolist() == [0, 1, 2]
    a = lmmc.tensor([1, 2, 0])
    assert lmmc.gather(a, 0, a, out=a).tolist() == [2, 0, 1]
    assert a.index_add_(0, a, a).tolist() == [2, 1, 3]
    a.scatter_reduce_(0, lmmc.tensor([1, 1, 0]), a, "sum", include_self=False)
    assert a.tolist() == [3, 3, 3]
    a = lmmc.tensor([[1, 2], [3, 4]])
    assert a.T.put_(lmmc.tensor([1, 2]), a[0]).tolist() == [[1, 1], [2, 4]]
    assert a.masked_fill_(a > 1, a[0, 0]).tolist() == [[1, 1], [1, 1]]


def writes(index, values):
    yield lambda target: target.scatter_(0, index, values)
    yield lambda target: target.scatter_add_(0, index, values)
    yield lambda target: target.scatter_reduce_(0, index, values, "mean", include_self=False)
    yield lambda target: target.index_add_(0, index, values, alpha=2)
    yield lambda target: target.index_copy_(0, index, values)
    yield lambda target: target.index_fill_(0, index, 1)
    yield lambda target: target.index_put_((index,), values, True)
    yield lambda target: target.put_(index, values)
    yield lambda target: lmmc.gather(values, 0, index, out=target)
    yield lambda target: lmmc.index_select(values, 0, index, out=target)


@pytest.mark.parametrize("dtype", [lmmc.float32, lmmc.float16])
@pytest.mark.cpu_only
def test_a_refused_write_changes_nothing(dtype, no_leaks):
    size = 50_000
    target, index = lmmc.zeros(size, dtype=dtype), lmmc.arange(size)
    index[-1] = size
    for write in writes(index, lmmc.ones(size, dtype=dtype)):
        with refused(IndexError, rf"index {size} is out of bounds for axis 0 of shape \({size},\)"):
            write(target)
        assert not target.numpy().any()


@pytest.mark.cpu_only
def test_read_only_and_self_overlapping_targets_are_refused():
    frozen = np.zeros(3, "float32")
    frozen.flags.writeable = False
    for write in writes(lmmc.arange(3), lmmc.ones(3)):
        with refused(ValueError, "read-only"):
            write(lmmc.from_numpy(frozen))
        with refused(ValueError, "overlaps itself"):
            write(lmmc.zeros(1).expand(3))


@pytest.mark.cpu_only
def test_errors_name_the_op_that_was_called():
    tensor = lmmc.zeros(2, 3)
    with refused(IndexError, r"^index_select: index -1 .* axis 1 of shape \(2, 3\)"):
        tensor.index_select(1, lmmc.tensor([-1]))
    with refused(IndexError, "^take_along_dim: index 18446744073709551615 "):
        tensor.take_along_dim(lmmc.tensor([[2**64 - 1]], dtype=lmmc.uint64), 1)
    with refused(ValueError, "^masked_fill: shapes"):
        tensor.masked_fill(lmmc.ones(2, dtype=lmmc.bool), 1)


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ((0, [3]), "index 3 is out of bounds for axis 1 of"),
        ((None, 1, slice(1, None), [4]), "index 4 is out of bounds for axis 2 of"),
        ((0, True, ..., [-5]), "index -5 is out of bounds for axis 2 of"),
        ((0, [True, False]), r"a mask of shape \(2,\) does not match"),
    ],
)
@pytest.mark.cpu_only
def test_a_bad_pick_is_told_by_the_axes_of_the_indexed_tensor(index, message):
    tensor = lmmc.zeros(2, 3, 4)
    with refused(IndexError, rf"{message} shape \(2, 3, 4\)"):
        tensor[index]
    with refused(IndexError, rf"{message} shape \(2, 3, 4\)"):
        tensor[index] = 1


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_products(isa, dtype):
    factors = tensor_of([[1j, 2], [3, 1 + 1j], [1j, 1 - 1j]], dtype)
    result = factors[:2].index_reduce(0, lmmc.tensor([1, 1, 1]), factors, "prod")
    assert result.tolist() == [[1j, 2], [-9, 4 + 4j]]


@pytest.mark.parametrize("name", ["tril", "triu"])
@pytest.mark.parametrize("shape", [(801, 799), (70, 9000), (9000, 70), (3, 450, 450)])
def test_a_large_triangle_in_place(name, shape):
    rng = np.random.default_rng(0)
    for diagonal in (0, 1, -1, 57, -300, 10**6, -(10**6)):
        values = random_array(rng, shape, "int8")
        expected = getattr(np, name)(values, diagonal)
        assert_same(getattr(from_array(values), f"{name}_")(diagonal), expected)
