"""The native products: their answers, their threads, and operands that cannot be trusted."""

import contextlib
import itertools
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sparse_samples import MATRICES, dense, numbers, sample

import lmmc
from lmmc._tensor.dispatch.attributes import primitive

EXAMPLES = Path(__file__).parents[2] / "examples"


def skewed(rng, dtype="float32", heavy=20_000):
    """A few rows hold most of the elements, and many hold none."""
    lengths = rng.integers(0, 3, 600) * rng.integers(0, 4, 600)
    lengths[[0, 300, 301, 599]] = heavy, heavy // 3, 40, heavy // 7
    offsets = np.concatenate([[0], lengths.cumsum()])
    parts = numbers(rng, offsets[-1], dtype), rng.integers(0, 90, offsets[-1]), offsets
    return scipy.sparse.csr_array(parts, (600, 90))


def parts_of(matrix, index_dtype=lmmc.int64):
    indices = [lmmc.tensor(x, dtype=index_dtype) for x in (matrix.indptr, matrix.indices)]
    return *indices, lmmc.tensor(matrix.data)


def check_products(dtype, widths, heavy):
    rng = np.random.default_rng(0)
    matrix = skewed(rng, dtype, heavy)
    rows = np.arange(600).repeat(np.diff(matrix.indptr))
    for width, index_dtype in zip(widths, itertools.cycle((lmmc.int32, lmmc.int64))):
        x, y = numbers(rng, (90, *width), dtype), numbers(rng, (600, *width), dtype)
        parts, right, left = parts_of(matrix, index_dtype), lmmc.tensor(x), lmmc.tensor(y)
        found = [
            primitive("sparse_matmul", *parts, right, columns=90),
            primitive("sparse_matmul", *parts, left, columns=90, transposed=True),
            primitive("sampled_matmul", *parts[:2], left, right),
        ]
        sampled = (y.reshape(600, -1) @ x.reshape(90, -1).T)[rows, matrix.indices]
        for ours, theirs in zip(found, (matrix @ x, matrix.T @ y, sampled), strict=True):
            np.testing.assert_array_equal(ours.cpu(), theirs, strict=True)


@pytest.mark.parametrize(
    "dtype", ["float32", "float64", "complex64", "complex128", "int64", "int8"]
)
def test_the_kernels_match_scipy(dtype, isa):
    check_products(dtype, [(), (1,), (3,), (16,), (255 if "float" in dtype else 15,)], 9000)


def test_a_gpu_matches_scipy(gpu):
    with gpu:
        check_products("float32", [(), (3,)], 50)
    a, array = sample(np.random.default_rng(0), "csr", dtype="float32")
    for x in a.to(gpu), a.to(gpu).to_sparse():
        np.testing.assert_array_equal(dense(x @ x.T.to_dense()), array @ array.T)


def test_strided_and_mixed_operands():
    a, array = sample(np.random.default_rng(0), "csr")
    x = lmmc.arange(36).view(6, 6).T[:, ::2]
    for dtype in lmmc.float16, lmmc.bfloat16, lmmc.int16:
        expected = lmmc.tensor(array @ x.numpy()).to(dtype)
        lmmc.testing.assert_close(a.to(dtype) @ x.to(lmmc.int8), expected, rtol=0, atol=0)


@pytest.mark.parametrize("width", [(), (19,)])
def test_results_have_the_same_bits_on_any_threads(width):
    lmmc.manual_seed(0)
    offsets, indices, values = parts_of(skewed(np.random.default_rng(0), heavy=50_000))
    a = lmmc.sparse_csr_tensor(offsets, indices, lmmc.randn_like(values), (600, 90))
    x, before, results = lmmc.randn(90, *width), lmmc.get_num_threads(), []
    try:
        for threads in 1, 2, 5:
            lmmc.set_num_threads(threads)
            results.append(a.T @ (a @ x))
    finally:
        lmmc.set_num_threads(before)
    assert results[0].equal(results[1]) and results[0].equal(results[2])


def products(offsets, indices, values):
    for width in (), (9,):
        x, y = lmmc.ones(90, *width), lmmc.ones(600, *width)
        yield "sparse_matmul", (offsets, indices, values, x), {"columns": 90}
        yield "sparse_matmul", (offsets, indices, values, y), {"columns": 90, "transposed": True}
        yield "sampled_matmul", (offsets, indices, y, x), {}


@pytest.mark.parametrize("part", [0, 1])
@pytest.mark.parametrize("value", [-1, 10**6, 2**63 - 1, -(2**63)])
def test_a_later_write_to_the_indices_is_refused(part, value, no_leaks):
    for place in 0, 1, 299, 301, -1:
        parts = parts_of(skewed(np.random.default_rng(0), heavy=9000))
        parts[part][place] = value
        for op, operands, attributes in products(*parts):
            with pytest.raises(IndexError, match="offsets must rise"):
                primitive(op, *operands, **attributes)


def test_a_write_during_the_product_does_no_harm():
    parts = parts_of(skewed(np.random.default_rng(0), heavy=50_000))
    arrays, done = [part.numpy() for part in parts[:2]], threading.Event()

    def meddle():
        while not done.is_set():
            for array in arrays:
                array[1:-1] ^= 1 << 40
                array[1:-1] ^= 1 << 40

    thread = threading.Thread(target=meddle)
    thread.start()
    try:
        for op, operands, attributes in [*products(*parts)] * 3:
            with contextlib.suppress(IndexError):
                primitive(op, *operands, **attributes)
    finally:
        done.set()
        thread.join()


def test_the_shape_rules_trust_nothing():
    offsets, indices, values = parts_of(skewed(np.random.default_rng(0), heavy=10))
    for op, operands, attributes in products(offsets, indices, values):
        for place, x in enumerate(operands):
            for bad in None, x[:0], x[None, None], x.sum(), x[1:]:
                if (op, place) != ("sampled_matmul", 1) or bad is None or bad.ndim != 1:
                    with pytest.raises(lmmc.Error):
                        primitive(op, *operands[:place], bad, *operands[place + 1 :], **attributes)
    for columns in -1, 2**63 - 1:
        with pytest.raises(lmmc.Error):
            operands = offsets, indices, values, lmmc.ones(600)
            primitive("sparse_matmul", *operands, columns=columns, transposed=True)


@pytest.mark.parametrize("form", MATRICES)
def test_a_product_is_traced_and_runs_on_meta(form):
    a, array = sample(np.random.default_rng(0), form)
    x = lmmc.ones(6, 2, dtype=lmmc.float64, requires_grad=True)
    assert (a.to("meta") @ x.to("meta")).shape == (4, 2)
    compiled = lmmc.compile(lambda x: a @ x + 1, fullgraph=True)
    compiled(x).sum().backward()
    np.testing.assert_array_equal(x.grad[:, 0], array.sum(0))
    former = a.detach()  # which keeps the old parts alive
    for change, factor in (lambda: a.mul_(2), 2), (lambda: a.add_(former.clone()), 4):
        change()
        np.testing.assert_array_equal(dense(compiled(x))[:, 0], factor * array.sum(1) + 1)
    doubled = lmmc.compile(lambda a: a * 2)(a)  # eagerly
    np.testing.assert_array_equal(dense(doubled), 8 * array)


def test_a_saved_graph_holds_the_matrix(tmp_path):
    a, array = sample(np.random.default_rng(0), "csr", dtype="float32")
    lmmc.save_graph(lambda x: a @ x, tmp_path / "graph.safetensors", [(lmmc.ones(6),)])
    result = lmmc.load_graph(tmp_path / "graph.safetensors")(lmmc.ones(6))
    np.testing.assert_array_equal(result, array.sum(1))


def test_a_matrix_that_is_made_in_a_trace_is_checked_at_each_run():
    def total(indices, values):
        return lmmc.sparse_coo_tensor(indices, values, (2, 2)) @ lmmc.ones(2)

    compiled = lmmc.compile(total, fullgraph=True)
    assert compiled(lmmc.tensor([[1, 1], [0, 1]]), lmmc.ones(2)).tolist() == [0, 2]
    with pytest.raises(IndexError):
        compiled(lmmc.tensor([[1, 2], [0, 1]]), lmmc.ones(2))


def test_the_poisson_example_matches_scipy():
    assert runpy.run_path(str(EXAMPLES / "poisson.py"))["compare"](40) < 1e-7


def test_the_graph_convolution_learns():
    steps = list(runpy.run_path(str(EXAMPLES / "graph_convolution.py"))["train"](lmmc, 600, 20))
    assert steps[0][1] < 0.6 and steps[-1][1] > 0.95


@pytest.mark.filterwarnings("ignore:Sparse")
def test_the_graph_convolution_follows_pytorch(torch):
    train = runpy.run_path(str(EXAMPLES / "graph_convolution.py"))["train"]
    ours, theirs = ([loss for loss, _ in train(xp, 600, 20)] for xp in (lmmc, torch))
    np.testing.assert_allclose(ours, theirs, rtol=1e-3)
