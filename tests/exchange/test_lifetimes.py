"""Memory that a tensor leaves lives as long as its readers, and no longer."""

import hashlib

import numpy as np
import pytest

import lmmc

SIDE = 64
BYTES = SIDE * SIDE * 4
MOVES = {
    "data": lambda w: setattr(w, "data", lmmc.eye(SIDE)),
    "set_": lambda w: w.set_(lmmc.eye(SIDE)),
    "resize_": lambda w: w.resize_(len(w) + 1, len(w) + 1).copy_(lmmc.eye(len(w))),
}
READERS = {
    "asarray": np.asarray,
    "numpy": lmmc.Tensor.numpy,
    "frombuffer": lambda w: np.frombuffer(w, np.float32),
    "over a memoryview": lambda w: np.ndarray(w.shape, np.float32, buffer=memoryview(w)),
    "memoryview": memoryview,
    "from_dlpack": np.from_dlpack,
}
PASSING_READERS = {"rfft": lmmc.fft.rfft, "inv": lmmc.linalg.inv, "sha1": hashlib.sha1}
with_each_move = pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)


def live_bytes():
    return lmmc.memory_stats()["live_bytes"]


@with_each_move
@pytest.mark.parametrize("name", READERS | PASSING_READERS)
def test_former_memory_goes_with_its_last_reader(name, move, no_leaks):
    before, w = live_bytes(), lmmc.eye(SIDE)
    for _ in range(5):
        (READERS | PASSING_READERS)[name](w)
        move(w)
    assert live_bytes() - before < 2 * BYTES


@with_each_move
@pytest.mark.parametrize("name", [*READERS, "ndarray"])
def test_a_reader_keeps_its_memory(name, move, no_leaks):
    before, w = live_bytes(), lmmc.full((SIDE, SIDE), 3.0)
    reader = READERS[name](w) if name in READERS else np.ndarray(SIDE, np.float32, buffer=w)
    move(w)
    assert live_bytes() - before > 2 * BYTES and (np.asarray(reader) == 3).all()


@with_each_move
def test_pytorchs_frombuffer_keeps_its_memory(torch, move, no_leaks):
    before, w = live_bytes(), lmmc.full((SIDE, SIDE), 3.0)
    reader = torch.frombuffer(w, dtype=torch.float32)
    move(w)
    assert live_bytes() - before > 2 * BYTES and (reader == 3).all()
