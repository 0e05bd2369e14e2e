"""More than 2^32 elements, in little real memory."""

import pytest

import lmmc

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
    ones = lmmc.ones(4096).expand(2**20 + 1, -1)
    assert ones.mean().item() == 1


def test_an_expanded_tensor():
    tensor = lmmc.arange(3).expand(2**40, 3)
    assert tensor.shape.numel() == tensor.numel() == 3 * 2**40
    assert tensor.T.reshape(3, 2**20, -1)[:, -1, -1].tolist() == [0, 1, 2]
    assert tensor.flat[-1] == 2
