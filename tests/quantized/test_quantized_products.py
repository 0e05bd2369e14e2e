"""Products with quantized weights, and rows looked up in them."""

import tracemalloc

import numpy as np
import pytest
from by_the_book import FORMATS, expanded

import lmmc
from lmmc.nn import functional as F

from samples import sample, tensor_of

pytestmark = pytest.mark.parametrize("format", FORMATS)

# The input's leading axes, the weights' shape, and the group size.
CASES = [
    ((), (1100, 130), 32),
    ((1,), (37, 4200), 64),
    ((2, 3), (33, 301), 24),
    ((7,), (20, 600), 100),
    ((70,), (150, 270), 1000),
    ((530,), (5, 9), 3),
    ((3,), (16, 40), 1),
    ((0,), (3, 8), 32),
    ((2,), (3, 0), 32),
]


def weights(rng, shape, format, group_size=32):
    q = lmmc.quantize(lmmc.tensor(sample(rng, shape, "float32")), format, group_size)
    return q, expanded(q)


def assert_is_product(result, x, matrix, bias=0, rounding=2**-22):
    """Each input may move by 2^-14 of the largest near it."""
    expected = x.astype("float64") @ matrix + bias
    bound = np.abs(x).max(initial=0) * 2**-14 * np.linalg.norm(matrix, axis=0) * 2
    assert result.shape == expected.shape
    assert (np.abs(result.double().numpy() - expected) <= bound + rounding * abs(expected)).all()


@pytest.mark.parametrize(("lead", "shape", "group_size"), CASES)
def test_either_direction(format, lead, shape, group_size, isa):
    rng = np.random.default_rng(0)
    q, matrix = weights(rng, shape, format, group_size)
    for w, dense in (q, matrix), (q.T, matrix.T):
        x, bias = sample(rng, (*lead, w.shape[1]), "float32"), sample(rng, w.shape[:1], "float32")
        input = tensor_of(x, "float32", rng)
        assert_is_product(F.linear(input, w, tensor_of(bias, "float32", rng)), x, dense.T, bias)
        assert_is_product(input @ w.T, x, dense.T)
        assert_is_product((w @ input.mT).mT if lead else w @ input, x, dense.T)


@pytest.mark.parametrize("group_size", [32, 5])
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float64"])
def test_other_dtypes(format, dtype, group_size):
    rng = np.random.default_rng(1)
    q, matrix = weights(rng, (21, 70), format, group_size)
    x, bias = (tensor_of(sample(rng, shape, dtype), dtype, rng) for shape in [(5, 70), (21,)])
    result = F.linear(x, q, bias)
    assert result.dtype == x.dtype
    if dtype == "float64":
        np.testing.assert_allclose(result, x.numpy() @ matrix.T + bias.numpy(), atol=1e-12)
    else:
        assert result.equal(F.linear(x.float(), q, bias.float()).to(x.dtype))


def test_the_largest_sums_do_not_wrap(format, isa):
    q = lmmc.quantize(lmmc.tensor([[1.0], [-1.0]]).expand(2, 2000), format, 2000)
    x = np.full((5, 2000), 2 - 2**-20, "float32")
    np.testing.assert_allclose(lmmc.tensor(x) @ q.T, x @ expanded(q).T, 1e-4)


@pytest.mark.parametrize("size", [0, 1e-36, 1e-29, 1e29, 1e35])
def test_extreme_inputs(format, size, isa):
    rng = np.random.default_rng(2)
    q, matrix = weights(rng, (20, 70), format)
    x = sample(rng, (2, 70), "float32") * np.float32(size)
    assert_is_product(lmmc.tensor(x) @ q.T, x.astype("float64"), matrix.T)


def test_non_finite_values_propagate(format, isa):
    rng = np.random.default_rng(3)
    w, x = sample(rng, (20, 70), "float32"), sample(rng, (4, 70), "float32")
    w[17, 69], x[0, 3], x[1, 40], x[2, 69] = np.inf, np.nan, np.inf, -np.inf
    q = lmmc.quantize(lmmc.tensor(w), format)
    with np.errstate(invalid="ignore"):
        expected = (x[:, None] * expanded(q)).sum(-1)
    np.testing.assert_allclose(lmmc.tensor(x) @ q.T, expected, atol=0.01)
    np.testing.assert_allclose([(q @ lmmc.tensor(row)).numpy() for row in x], expected, atol=0.01)


def test_the_same_bits_at_any_thread_count(format):
    rng = np.random.default_rng(4)
    w, x = (lmmc.tensor(sample(rng, shape, "float32")) for shape in [(700, 700), (67, 700)])
    before, results = lmmc.get_num_threads(), []
    try:
        for threads in 1, 2, 7:
            lmmc.set_num_threads(threads)
            q = lmmc.quantize(w, format)
            results.append(lmmc.cat([q.dequantize(), x[:1] @ q.T, x @ q.T, x @ q]))
    finally:
        lmmc.set_num_threads(before)
    assert all(result.equal(results[0]) for result in results)
    if format != "fp8":  # nor on how many rows there are
        assert results[0][700].equal(results[0][701])


def test_the_matrix_is_never_expanded(format):
    q, x = lmmc.quantize(lmmc.ones(1500, 1500), format), lmmc.ones(20, 1500)
    tracemalloc.start()
    try:
        x @ q.T, x @ q, F.embedding(lmmc.tensor([5]), q)
        assert tracemalloc.get_traced_memory()[1] < 1500 * 1500
    finally:
        tracemalloc.stop()


def test_matmul_and_its_output(format, no_leaks):
    q, _ = weights(np.random.default_rng(5), (40, 40), format)
    x = lmmc.arange(80.0).view(2, 40)
    expected = x @ q
    assert lmmc.matmul(q, x.T).equal(q @ x.T)
    assert lmmc.matmul(x, q, out=x) is x
    assert x.equal(expected)


@pytest.mark.parametrize("dtype", ["int64", "uint8"])
def test_embedding(format, dtype, isa):
    rng = np.random.default_rng(6)
    q, matrix = weights(rng, (37, 301), format, 20)
    for shape in (), (0,), (3, 20):
        ids = rng.integers(0, 37, shape)
        np.testing.assert_array_equal(F.embedding(tensor_of(ids, dtype, rng), q), matrix[ids])


def test_gradients_reach_the_input_and_the_bias(format):
    rng = np.random.default_rng(7)
    q, matrix = weights(rng, (20, 40), format)
    for w, dense in (q, matrix), (q.T, matrix.T):
        x = lmmc.ones(2, 3, w.shape[1]).requires_grad_()
        bias, grad = lmmc.ones(w.shape[0]).requires_grad_(), sample(rng, (2, 3, len(dense)), "f")
        F.linear(x, w, bias).backward(lmmc.tensor(grad))
        assert_is_product(x.grad, grad, dense)
        np.testing.assert_allclose(bias.grad, grad.sum((0, 1)), atol=1e-5)


def test_a_compiled_function_gives_the_same_bits(format):
    q, _ = weights(np.random.default_rng(8), (20, 40), format)

    def model(ids):
        return F.linear(F.embedding(ids, q), q, lmmc.ones(20)).relu() @ q

    compiled = lmmc.compile(model)
    for ids in lmmc.tensor([[1, 19], [7, 0]]):
        assert compiled(ids).equal(model(ids))


def test_bad_operands_are_refused(format, no_leaks):
    q, x = lmmc.quantize(lmmc.ones(3, 8), format), lmmc.ones(8)
    for kind, words, attempt in [
        (ValueError, r"shape \(8,\)", lambda: x @ q),
        (ValueError, r"shape \(\)", lambda: q @ x[0]),
        (ValueError, r"\(3, 8\) and \(5, 7, 2\)", lambda: q @ lmmc.ones(5, 7, 2)),
        (ValueError, "bias", lambda: F.linear(x, q, x)),
        (TypeError, "int64", lambda: q @ x.long()),
        (ValueError, "matrix", lambda: x @ lmmc.quantize(x, format)),
        (TypeError, "Tensor", lambda: lmmc.matmul(q, q.T)),
        (IndexError, "index 3", lambda: F.embedding(lmmc.tensor([0, 3]), q)),
        (IndexError, "index -1", lambda: F.embedding(lmmc.tensor(-1), q)),
        (IndexError, "padding_idx 3", lambda: F.embedding(x.long(), q, padding_idx=3)),
        (TypeError, "max_norm", lambda: F.embedding(x.long(), q, max_norm=1.0)),
        (TypeError, "float32", lambda: F.embedding(x, q)),
        (ValueError, "transposed", lambda: F.embedding(x.long(), q.T)),
    ]:
        with pytest.raises(kind, match=words) as failure:
            attempt()
        assert isinstance(failure.value, lmmc.Error)
