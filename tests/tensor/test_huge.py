"""More than 2^32 elements, in little real memory."""

import numpy as np
import pytest

import lmmc

from samples import refused

COUNT = 2**32 + 6


@pytest.fixture
def zeros():
    """Its pages are mapped only when they are written."""
    try:
        return lmmc.zeros(COUNT, dtype=lmmc.uint8)
    except MemoryError:
        pytest.skip("the system refuses to reserve 4 GiB")


def test_views_reach_past_32_bits(zeros):
    zeros[-3:].add_(lmmc.tensor([1, 2, 3]).byte())
    assert len(zeros) == zeros.numel() == zeros.nbytes == COUNT
    assert zeros.item(COUNT - 1) == zeros.flat[COUNT - 1] == 3
    assert zeros[-1].storage_offset() == COUNT - 1
    assert zeros.view(2, -1).T[-1].tolist() == [0, 3]
    assert (zeros[:: COUNT - 1] * 2).tolist() == [0, 6]
    assert repr(zeros) == "tensor([0, 0, 0,  ..., 1, 2, 3], dtype=lmmc.uint8)"


def test_an_index_past_32_bits(zeros):
    zeros[-2] = 1
    assert zeros.argmax().item() == COUNT - 2


def test_a_count_past_32_bits():
    ones = lmmc.ones(2**20 + 4096).unfold(0, 4096, 1)  # an expanded axis would be read only once
    assert ones.mean().item() == 1


def test_an_expanded_tensor():
    tensor = lmmc.arange(3).expand(2**40, 3)
    assert tensor.shape.numel() == tensor.numel() == 3 * 2**40
    assert tensor.T.reshape(3, 2**20, -1)[:, -1, -1].tolist() == [0, 1, 2]
    assert tensor.flat[-1] == 2


def test_picks_past_32_bits(zeros):
    places = lmmc.tensor([COUNT - 1, 2**32, 2**31, 1])
    zeros[places] = lmmc.tensor([1, 2, 3, 4]).byte()
    zeros.scatter_add_(0, places, zeros.gather(0, places))
    zeros.index_add_(0, places[:1], zeros.index_select(0, places[1:2]))
    assert [zeros.item(place) for place in places.tolist()] == [6, 4, 6, 8]
    assert zeros.take(places).tolist() == zeros[places].tolist() == [6, 4, 6, 8]


def test_strides_past_32_bits(zeros):
    corners = zeros.as_strided((2, 3), (2**32 + 3, 1))
    corners.copy_(lmmc.tensor([[3, 1, 2], [6, 5, 4]]))
    expected = np.array([[3, 1, 2], [6, 5, 4]], "uint8")
    assert zeros[-3:].tolist() == [6, 5, 4]
    for tensor, array in [(corners, expected), (corners.T, expected.T)]:
        assert np.from_dlpack(tensor).tolist() == memoryview(tensor).tolist() == array.tolist()
        assert tensor.float().tolist() == array.tolist()
        assert tensor.sum(0).tolist() == array.sum(0).tolist()
        assert tensor.cumsum(0).tolist() == array.cumsum(0).tolist()
        assert tensor.sort(0).values.tolist() == np.sort(array, 0).tolist()
        assert (tensor @ tensor.T).tolist() == (array @ array.T).tolist()
        assert tensor[tensor > 2].tolist() == array[array > 2].tolist()
        assert lmmc.cat([tensor.flip(0), tensor]).tolist() == [
            *array[::-1].tolist(),
            *array.tolist(),
        ]


def test_a_row_too_long_to_sort_is_refused(zeros):
    with refused(NotImplementedError, "too long to rank"):
        zeros.topk(2)
