"""`from lmmc.capi cimport *`, in a real extension."""

import array
import gc
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from toolchain import build_extension

import lmmc
from lmmc import capi
from lmmc.capi import Status

pytestmark = pytest.mark.usefixtures("no_leaks")


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    source = Path(__file__).with_name("extensions") / "cython_user.pyx"
    return build_extension(source, tmp_path_factory.mktemp("cython"))


class Exporter:
    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


class LegacyExporter(Exporter):
    def __dlpack__(self, stream=None):
        return self.values.__dlpack__()


KINDS = [lmmc.from_numpy, np.asarray, memoryview, Exporter, LegacyExporter]


@pytest.mark.parametrize("kind", KINDS)
def test_a_view_shares_the_memory_and_keeps_it_alive(user, kind):
    values = np.array([[0.0, 1, 2], [3, 4, 5]])
    alive = weakref.ref(values)
    column = user.last_column(kind(values[::-1]))
    assert type(column) is lmmc.Tensor and not column.owns_data
    column[0] = 9
    assert values[1, 2] == 9
    del values
    gc.collect()
    assert alive() is not None and column.tolist() == [9, 2]
    del column
    assert alive() is None


@pytest.mark.parametrize("kind", KINDS)
def test_the_last_owner_may_let_go_without_the_gil(user, kind):
    values = np.zeros(3)
    references = sys.getrefcount(values)
    user.fill_and_release_without_the_gil(kind(values), 7)
    remaining = sys.getrefcount(values)
    assert values.tolist() == [7, 7, 7] and remaining == references


def test_an_owner_is_moved(user):
    values = array.array("h", [1, 2])
    tensor, moved = user.round_trip(values)
    assert moved and tensor.dtype == lmmc.int16 and tensor.data_ptr() == values.buffer_info()[0]


def test_a_result_outlives_the_tensor_that_it_came_from(user):
    source = lmmc.ones(2, dtype=lmmc.bfloat16)
    tensor, _ = user.round_trip(source)
    capi.tensor_destroy(source)
    assert tensor.dtype == lmmc.bfloat16 and tensor.tolist() == [1, 1]


def test_read_only_memory_stays_so(user):
    assert user.round_trip(b"ab")[0].readonly
    with pytest.raises(lmmc.Error, match="read-only"):
        user.fill_and_release_without_the_gil(b"ab", 0)


def test_wrapped_memory_is_copied(user):
    tensor = user.from_the_stack()
    assert tensor.tolist() == [1, 2] and tensor.owns_data and not tensor.readonly


def test_adopted_memory_goes_with_its_last_view(user):
    before = user.blocks_freed()
    view = user.from_the_heap()[1:].numpy()
    assert user.blocks_freed() == before
    del view
    assert user.blocks_freed() == before + 1


def test_work_without_the_gil(user):
    total = user.sum_of_even_squares(200_001)
    assert total.owns_data and total.item() == sum(i * i for i in range(0, 200_001, 2))
    with pytest.raises(ValueError, match=r"shape \(-1,\) has a negative size"):
        user.sum_of_even_squares(-1)


@pytest.mark.parametrize(
    ("given", "status"),
    [
        (None, Status.WRONG_TYPE),
        ([[1, 2]], Status.WRONG_TYPE),
        (np.zeros(3), Status.INDEX_OUT_OF_BOUNDS),
        (np.zeros((3, 0)), Status.INDEX_OUT_OF_BOUNDS),
        (np.zeros((2, 2), ">f4"), Status.NEEDS_COPY),
        (np.zeros((2, 2), "U1"), Status.UNSUPPORTED_DTYPE),
        (np.zeros((1,) * 17), Status.INVALID_ARGUMENT),
    ],
)
def test_bad_objects_raise(user, given, status):
    with pytest.raises(lmmc.Error) as caught:
        user.last_column(given)
    assert caught.value.status == status


def test_null_and_destroyed_descriptors_raise(user):
    destroyed = lmmc.ones(2, 2)
    capi.tensor_destroy(destroyed)
    for call in (lambda: user.last_column(destroyed), user.destroyed_to_object):
        with pytest.raises(ValueError, match="destroyed"):
            call()
    for call in (lambda: user.into_null(bytearray(3)), user.null_to_object):
        with pytest.raises(ValueError, match="null"):
            call()


@pytest.mark.parametrize("status", list(Status)[1:], ids=lambda status: status.name)
def test_check_raises_the_matching_exception(user, status):
    kinds = {
        Status.ALLOCATION_FAILED: MemoryError,
        Status.DIVISION_BY_ZERO: ZeroDivisionError,
        Status.INDEX_OUT_OF_BOUNDS: IndexError,
        Status.IO_ERROR: OSError,
        Status.NOT_IMPLEMENTED: NotImplementedError,
        Status.OUT_OF_RANGE: OverflowError,
        Status.UNSUPPORTED_DTYPE: TypeError,
        Status.WRONG_TYPE: TypeError,
    }
    user.check(Status.OK)
    with pytest.raises(kinds.get(status, ValueError)) as caught:
        user.check(status)
    assert isinstance(caught.value, lmmc.Error) and caught.value.status is status


def test_the_extension_shares_pythons_engine_without_linking_it(user):
    assert b"liblmmc" not in Path(user.__file__).read_bytes()
    before = lmmc.get_num_threads()
    lmmc.set_num_threads(11)
    seen = user.thread_count()
    lmmc.set_num_threads(before)
    assert seen == 11


def test_a_tensor_is_a_typed_memoryview(user):
    tensor = lmmc.arange(6, dtype=lmmc.float64).view(2, 3)
    user.double_in_place(tensor.T[::-2])
    assert tensor.tolist() == [[0, 1, 4], [6, 4, 10]]
    frozen = lmmc.frombuffer(bytes(memoryview(tensor)), dtype=lmmc.float64).view(2, 3)
    assert user.last_of(frozen) == 10
    with pytest.raises(BufferError, match="read-only"):
        user.double_in_place(frozen)
    with pytest.raises(BufferError, match="contiguous"):
        user.last_of(tensor.T)


def test_a_compiled_function_runs_without_the_gil_and_outlives_its_object(user):
    rate = lmmc.tensor(2.5, dtype=lmmc.float64)
    start = np.linspace(0.1, 0.9, 50_000)
    logistic = lmmc.compile(lambda x: rate * x * (1 - x))
    logistic(lmmc.tensor(start))
    held = user.HeldGraph(logistic)
    del logistic
    rate.fill_(3.5)
    expected = start
    for _ in range(20):
        expected = 3.5 * expected * (1 - expected)
    assert held.counts() == (1, 1)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(held.iterate, [start] * 8, [20] * 8):
            np.testing.assert_array_equal(result.numpy(), expected)
    np.testing.assert_array_equal(held.iterate(start[::-1], 20).numpy(), expected[::-1])


def test_a_graph_takes_wrapped_memory(user):
    for function, expected in [(lambda x: x[1:], [2]), (lambda x: lmmc.fft.fft(x).real, [3, -1])]:
        graph = lmmc.compile(function).graph(lmmc.ones(2, dtype=lmmc.float64))
        assert user.HeldGraph(graph).on_the_stack().tolist() == expected


def test_a_graph_fails_with_a_status(user):
    invert = lmmc.compile(lmmc.linalg.inv)
    with pytest.raises(lmmc.Error, match="has 0 graphs"):
        user.HeldGraph(invert)
    with pytest.raises(TypeError, match="a Graph or a compiled function"):
        user.HeldGraph(abs)
    with pytest.raises(lmmc.Error, match="compile"):
        user.HeldGraph(lmmc.Graph())
    held = user.HeldGraph(invert.graph(lmmc.eye(2)))
    for start, status in [
        (lmmc.zeros(2, 2), Status.SINGULAR_MATRIX),
        (lmmc.eye(3), Status.DIMENSION_MISMATCH),
        (np.eye(2), Status.UNSUPPORTED_DTYPE),
    ]:
        with pytest.raises(lmmc.Error) as caught:
            held.iterate(start, 1)
        assert caught.value.status == status
    pair = user.HeldGraph(lmmc.compile(lambda x: (x, x)).graph(lmmc.ones(1)))
    with pytest.raises(lmmc.Error, match="takes 1 tensors and gives 2, not 1 and 1"):
        pair.iterate(lmmc.ones(1), 1)


def test_quantized_weights_cross_the_door(user):
    q = lmmc.quantize(lmmc.arange(120.0).view(3, 40), "fp4", 16)
    assert user.dequantized(q.T).equal(q.dequantize().T)
    with pytest.raises(TypeError, match="QuantizedTensor"):
        user.dequantized(q.scales)
