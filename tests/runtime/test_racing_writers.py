"""An input that another thread is writing may give any values, but no access out of bounds."""

import contextlib
import threading

import numpy as np
import pytest

import lmmc

COUNT = 70_000  # enough to release the GIL, and to sort by buckets
CALLS = {
    "gather": lambda x, index: x.gather(0, index),
    "scatter_": lambda x, index: x.scatter_(0, index, 1),
    "scatter_add_": lambda x, index: x.scatter_add_(0, index, lmmc.ones(COUNT)),
    "index_add_": lambda x, index: x.index_add_(0, index, lmmc.ones(COUNT)),
    "index_put_": lambda x, index: x.index_put_((index,), lmmc.ones(COUNT), accumulate=True),
    "bincount": lambda x, index: index.view(lmmc.uint8).bincount(),
    "nonzero": lambda x, index: index.view(lmmc.bool).nonzero(),
    "sort": lambda x, index: index.sort(),
    "topk": lambda x, index: index.topk(1000),
    "median": lambda x, index: index.median(),
    "mode": lambda x, index: index.mode(),
    "searchsorted": lambda x, index: lmmc.searchsorted(index, index),
}


@pytest.mark.parametrize("name", CALLS)
def test_indices_that_change_during_the_op(name, no_leaks):
    indices, padded = np.zeros(COUNT, "int64"), lmmc.zeros(3, 4)
    done = threading.Event()

    def rewrite():
        while not done.is_set():
            for value in (4, 0, -5, 0, 2**40, 0, 3):
                indices[-COUNT // 4 :] = value

    writer = threading.Thread(target=rewrite)
    writer.start()
    try:
        for _ in range(20):
            with contextlib.suppress(IndexError):
                CALLS[name](padded[1], lmmc.from_numpy(indices))
    finally:
        done.set()
        writer.join()
    assert not padded[::2].any()
