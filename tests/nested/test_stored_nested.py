"""Nested tensors in files and pickles. The golden ones are never rewritten."""

import copy
import json
import pickle
from pathlib import Path

import pytest

import lmmc

GOLDEN = Path(__file__).with_name("golden")
STORED = {"tokens": [[1, 2, 3], [], [4]], "wide": [[[0.5], [1.5]], [[2.5, 3.5], [4.5, 5.5]]]}


def batches():
    return {name: lmmc.nested.nested_tensor(lists) for name, lists in STORED.items()}


def contents(named):
    return {name: x.tolist() for name, x in named.items()}


@pytest.mark.parametrize("mmap", [False, True])
def test_files_round_trip(mmap, tmp_path):
    path, turned = tmp_path / "x.safetensors", batches()["wide"].mT[1:]
    lmmc.save(batches(), path)
    assert contents(lmmc.load(path, mmap=mmap)) == STORED
    lmmc.save(turned, path)
    assert lmmc.load(path, mmap=mmap).equal(turned)
    with pytest.raises(lmmc.Error, match="nested tensors"):
        lmmc.save(turned, tmp_path / "x.npy")


def test_pickles_and_copies():
    x = batches()["wide"].requires_grad_()
    for twin in pickle.loads(pickle.dumps(x)), copy.copy(x), copy.deepcopy(x):
        assert twin.equal(x) and twin.requires_grad and twin.is_leaf
    assert copy.copy(x).data_ptr() == x.data_ptr() != copy.deepcopy(x).data_ptr()


def test_version_1():
    assert contents(lmmc.load(GOLDEN / "version1.safetensors")) == STORED
    assert contents(pickle.loads((GOLDEN / "version1.pickle").read_bytes())) == STORED


@pytest.mark.peers
def test_safetensors_finds_the_documented_layout(tmp_path):
    from safetensors import safe_open

    lmmc.save(batches(), tmp_path / "x.safetensors")
    with safe_open(tmp_path / "x.safetensors", "numpy") as file:
        assert json.loads(file.metadata()["lmmc.nested"])["wide"] == {"version": 1, "jagged_dim": 2}
        assert file.get_tensor("wide.values").tolist() == [[0.5, 2.5, 3.5], [1.5, 4.5, 5.5]]
        assert file.get_tensor("wide.offsets").tolist() == [0, 1, 3]


@pytest.mark.parametrize(
    ("facts", "offsets", "words"),
    [
        ({"version": 2}, [0, 3], "version 1, not 2"),
        ({"jagged_dim": 2}, [0, 3], "jagged_dim cannot be 2"),
        ({"jagged_dim": "1"}, [0, 3], "int"),
        ({}, [0, 4], "from 0 to the values' 3 rows"),
        ({}, [1, 3], "from 0"),
        ({}, [0, 5, 3], "cannot descend"),
        ({}, [0.0, 3.0], "must be integers"),
    ],
)
def test_damaged_parts_are_refused(facts, offsets, words):
    parts = {"values": lmmc.ones(3), "offsets": lmmc.tensor(offsets)}
    with pytest.raises(lmmc.Error, match=words):
        lmmc.rebuild_composite("nested", {"version": 1, "jagged_dim": 1} | facts, parts)
