"""matmul and dot, by the tiny, few-rows, matrix-vector, split-k and gemm methods."""

import itertools

import numpy as np
import pytest

import lmmc

from samples import (
    ALL_DTYPES,
    EPSILON,
    INTEGERS,
    assert_holds,
    assert_same,
    broadcastable_shape,
    bytes_of,
    kind,
    promoted,
    random_array,
    random_shape,
    refused,
    rounded,
    tensor_of,
    threads,
)

NUMERIC = ALL_DTYPES[1:]
SHAPES = {
    "small": [
        ((3, 3), (3, 3)), ((3, 32), (32, 8)), ((96, 1), (1, 8)), ((700, 3, 2), (700, 2, 4)),
        ((2, 1, 5, 7), (90, 7, 3)), ((2, 90, 5, 7), (2, 1, 7, 3)),
    ],
    "narrow": [
        ((5, 32), (32, 8)), ((70, 3), (3, 4)), ((3000, 4), (4, 3)), ((203, 20), (20,)),
        ((7,), (7, 300)), ((9, 20, 20), (9, 20, 1)), ((31, 300), (300, 21)),
        ((3, 15), (15, 2100)),
    ],
    "dots": [
        ((2, 33), (33, 2)), ((3, 1031), (1031, 3)), ((37, 200), (200, 7)), ((4, 99), (99, 9)),
        ((203, 9), (9,)), ((5, 13, 15), (5, 15, 1)),
    ],
    "deep": [((3, 5003), (5003, 2)), ((9, 4096), (4096, 17)), ((2, 1, 4, 4099), (3, 4099, 9))],
    "vector": [
        ((5,), (5,)), ((40_001,), (40_001,)), ((37, 131), (131,)), ((131,), (131, 37)),
        ((3, 20_001), (20_001, 1)), ((1, 40), (40, 2100)), ((4, 9, 70), (4, 70, 1)),
    ],
    "thin": [
        ((64,), (64, 64)), ((2, 65), (65, 127)), ((4, 517), (517, 130)), ((8, 70), (70, 600)),
        ((2200, 67), (67,)), ((70, 300), (300, 5)), ((3, 2, 64), (3, 64, 70)),
    ],
    "packed": [
        ((9, 33), (33, 9)), ((5, 1), (1, 9)), ((6, 40), (40, 64)), ((13, 257), (257, 67)),
        ((11, 520), (520, 130)), ((530, 9), (9, 17)), ((7, 20), (20, 530)),
    ],
    "batched": [
        ((50, 3, 3), (50, 3, 3)), ((4, 70, 3), (4, 3, 2)), ((5, 7, 40), (40, 20)),
        ((7, 40), (5, 40, 20)), ((2, 1, 7, 40), (3, 40, 20)), ((40,), (2, 3, 40, 20)),
        ((2, 3, 20, 40), (40,)), ((9, 1, 40), (40, 20)), ((1,) * 13 + (2, 70, 3), (3,)),
    ],
    "empty": [((0, 3), (3, 4)), ((3, 0), (0, 4)), ((0,), (0,)), ((0, 3, 4), (4, 5))],
}  # fmt: skip


def whole_numbers(rng, shape, dtype):
    """Small enough that every order of summation is exact."""
    values = rng.integers(0 if dtype[0] == "u" else -9, 10, shape).astype("float64")
    return values + 1j * rng.integers(-9, 10, shape) if kind(dtype) == "c" else values


def check_product(rng, shapes, dtypes):
    a, b = (whole_numbers(rng, *pair) for pair in zip(shapes, dtypes, strict=True))
    common, exact = promoted(*dtypes), np.asarray(a @ b)
    expected = rounded(exact.astype("int64") if kind(common) == "i" else exact, common)
    for layout in (None, rng):
        x, y = tensor_of(a, dtypes[0], layout), tensor_of(b, dtypes[1], layout)
        assert_holds(x @ y, expected, common)
        out = tensor_of(np.ones(expected.shape), common, rng)
        assert_holds(lmmc.matmul(x, y, out=out), expected, common)


@pytest.mark.parametrize("dtype", NUMERIC)
@pytest.mark.parametrize("method", SHAPES)
def test_shapes(method, dtype, isa):
    rng = np.random.default_rng(0)
    for shapes in SHAPES[method]:
        check_product(rng, shapes, [dtype, dtype])


@pytest.mark.parametrize("seed", range(4))
def test_random_shapes_and_mixed_dtypes(seed, isa):
    rng = np.random.default_rng(seed)
    for _ in range(50):
        rows, depth, columns = rng.choice([1, 2, 3, 5, 6, 8, 9, 32, 33, 65, 130], 3).tolist()
        batch = random_shape(rng, 2, (1, 2, 3))
        shapes = [
            (*broadcastable_shape(rng, batch), rows, depth),
            (*broadcastable_shape(rng, batch), depth, columns),
        ]
        with threads(rng.choice([1, 3])):
            check_product(rng, shapes, rng.choice(NUMERIC, 2).tolist())


@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_every_size_of_tile_writes_only_its_own_elements(dtype, isa):
    rng = np.random.default_rng(5)
    a, b = (whole_numbers(rng, shape, dtype) for shape in [(17, 260), (260, 70)])
    x, y, exact = tensor_of(a, dtype), tensor_of(b, dtype), a @ b
    for rows, columns in itertools.product(range(1, 18), range(1, 71)):
        out, expected = lmmc.ones(18, 71, dtype=x.dtype), np.ones((18, 71))
        lmmc.matmul(x[:rows], y[:, :columns], out=out[:rows, :columns])
        expected[:rows, :columns] = exact[:rows, :columns]
        assert np.array_equal(out.numpy(), expected), (rows, columns)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_wrap(dtype, isa):
    rng = np.random.default_rng(1)
    for shapes in [((3, 3), (3, 3)), ((9, 70), (70,)), ((9, 70), (70, 40)), ((3, 5000), (5000, 2))]:
        a, b = (random_array(rng, shape, dtype) for shape in shapes)
        assert_same(lmmc.from_numpy(a) @ lmmc.from_numpy(b), a @ b)


@pytest.mark.parametrize("size", [3, 40])
def test_repeated_elements(size):
    column = np.arange(size, dtype="float32")[:, None]
    array, tensor = (
        np.broadcast_to(column, (2, size, size)),
        lmmc.tensor(column).expand(2, -1, size),
    )
    assert_same(tensor @ tensor.mT, array @ array.swapaxes(1, 2))
    assert_same(tensor.mT @ tensor, array.swapaxes(1, 2) @ array)
    assert_same(tensor @ tensor[0, 1], array @ array[0, 1])


@pytest.mark.parametrize(("size", "depth"), [(3, 3), (41, 41), (5, 131), (3, 4099)])
def test_nan_and_infinity_reach_only_their_rows_and_columns(size, depth, isa):
    a, b = np.ones((size, depth), "float32"), np.ones((depth, size), "float32")
    a[1, 1], b[2, 2] = np.nan, np.inf
    expected = (a[:, :, None] * b).sum(1)
    assert_same(lmmc.from_numpy(a) @ lmmc.from_numpy(b), expected)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "float16"])
@pytest.mark.parametrize(
    "shapes",
    [
        ((200, 300), (300, 270)), ((601, 70), (70, 50)), ((7, 300), (300, 700)),
        ((5, 40, 300), (5, 300, 70)), ((3, 70_001), (70_001,)), ((9000, 3, 3), (9000, 3, 3)),
        ((1, 1500), (1500, 700)), ((700, 1500), (1500,)), ((3, 2, 90), (3, 90, 300)),
        ((3, 20_003), (20_003, 3)), ((2, 16, 9001), (9001, 9)), ((1001, 20), (20, 13)),
        ((301, 1100), (1100, 3)), ((300, 12, 12), (300, 12, 12)), ((20_000, 20), (20, 1)),
    ],
)  # fmt: skip
def test_same_bits_on_any_number_of_threads(shapes, dtype, isa):
    rng = np.random.default_rng(2)
    a, b = (random_array(rng, shape, dtype) for shape in shapes)
    products = []
    for layout in (None, rng):
        x, y = tensor_of(a, dtype, layout), tensor_of(b, dtype, layout)
        for count in (1, 2, 7):
            with threads(count):
                products.append(x @ y)
        assert len(set(map(bytes_of, products[-3:]))) == 1
    # Over a long row the reference's own rounding would show, unless it sums pairwise.
    a, b = a.astype("complex128"), b.astype("complex128")
    exact = np.ascontiguousarray(a * b).sum(-1) if b.ndim == 1 else a @ b
    for product in products[::3]:
        assert abs(product.numpy() - exact).max() <= 16 * EPSILON[dtype] * abs(exact).max()


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16"])
@pytest.mark.parametrize("by_rows", [False, True])
def test_few_rows_times_a_matrix_that_lies_either_way(dtype, by_rows, isa):
    rng = np.random.default_rng(4)
    for rows, depth, columns in zip(
        range(1, 9), [1031, 64, 79, 300] * 2, [64, 333] * 4, strict=True
    ):
        a, b = (whole_numbers(rng, shape, dtype) for shape in [(rows, depth), (depth, columns)])
        b[-1, 5], b[0, 6], a[:, 0], a[:, -1] = np.inf, np.nan, 1, 1
        matrix = tensor_of(b, dtype) if by_rows else tensor_of(b.T, dtype).T
        assert_holds(tensor_of(a, "float32") @ matrix, (a[:, :, None] * b).sum(1), "float32")


@pytest.mark.parametrize("by_rows", [False, True])
def test_the_error_of_a_vector_product_does_not_grow_with_its_depth(by_rows, isa):
    tenth, depth = np.float32(0.1).item(), 60_000
    matrix = lmmc.full((depth, 64), tenth) if by_rows else lmmc.full((64, depth), tenth).T
    error = (lmmc.ones(depth) @ matrix).double() / (depth * tenth) - 1
    assert error.abs().max() <= 4 * EPSILON["float32"]


@pytest.mark.parametrize("size", [3, 9])
def test_the_error_of_a_deep_product_is_that_of_one_chunk(size, isa):
    def mean(depth):
        return lmmc.ones(size, depth) @ lmmc.full((depth, size), 0.1) / depth

    assert (mean(64 * 1024) / mean(1024) - 1).abs().max() <= 2 * EPSILON["float32"]


def test_dot():
    a = np.array([1 + 2j, 3 - 1j], "complex64")
    assert_same(lmmc.dot(lmmc.tensor(a), lmmc.tensor(a)[::-1]), a @ a[::-1])
    ones = lmmc.ones(1).expand(17_000_000)
    assert ones.dot(ones).item() == 17_000_000
    diagonal = lmmc.tensor([1 + 1j]).expand(17_000_000)
    assert diagonal.dot(diagonal).item() == 34_000_000j


@pytest.mark.parametrize(("size", "which"), list(itertools.product([3, 70], [0, 1])))
def test_out_may_be_an_input(size, which):
    arrays = whole_numbers(np.random.default_rng(3), (2, size, size), "float64")
    tensors = lmmc.tensor(arrays)
    assert_same(lmmc.matmul(*tensors, out=tensors[which]), arrays[0] @ arrays[1])


def test_bad_operands(no_leaks):
    for a, b, fault in [
        ((2, 3), (2, 3), "inner sizes"),
        ((), (3,), "at least one axis"),
        ((2, 3, 3), (4, 3, 3), "batch axes"),
    ]:
        with refused(ValueError, fault):
            lmmc.ones(a) @ lmmc.ones(b)
    with refused(ValueError, "vectors"):
        lmmc.ones(2, 2).dot(lmmc.ones(2))
    with refused(TypeError, "bool"):
        lmmc.eye(2).bool() @ lmmc.eye(2).bool()
