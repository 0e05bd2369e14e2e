"""Files that a release wrote. They are never rewritten: a new format version adds new ones."""

import pickle
from pathlib import Path

import pytest

import lmmc

GOLDEN = Path(__file__).with_name("golden")
MATRIX = [[0, 3], [1, 4], [2, 5]]


def contents(tensor):
    return tensor.dtype, tensor.tolist()


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_version_1_pickles(protocol):
    stored = pickle.loads((GOLDEN / f"version1-protocol{protocol}.pickle").read_bytes())
    assert {name: contents(tensor) for name, tensor in stored["tensors"].items()} == {
        "transposed": (lmmc.int16, MATRIX),
        "half": (lmmc.bfloat16, [1.5, -2]),
        "scalar": (lmmc.complex128, 1 + 2j),
        "empty": (lmmc.bool, [[], []]),
    }
    assert stored["attributes"] == (lmmc.float16, lmmc.Size([2, 3]), lmmc.device("cpu"))


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("suffix", ["npy", "npz", "safetensors"])
def test_a_lone_tensor(suffix, mmap):
    assert contents(lmmc.load(GOLDEN / f"lone.{suffix}", mmap=mmap)) == (lmmc.int16, MATRIX)


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("suffix", ["npz", "safetensors"])
def test_named_tensors(suffix, mmap):
    stored = lmmc.load(GOLDEN / f"named.{suffix}", mmap=mmap)
    assert [(name, *contents(tensor)) for name, tensor in stored.items()] == [
        ("transposed", lmmc.int16, MATRIX),
        ("é/scalar", lmmc.float64, 0.1),
    ]


def test_metadata():
    assert lmmc.load_metadata(GOLDEN / "named.safetensors") == {"note": "golden"}


@pytest.mark.parametrize("mmap", [False, True])
def test_a_checkpoint(mmap):
    stored = lmmc.load(GOLDEN / "checkpoint.pt", mmap=mmap)
    matrix, row, weight, wide, quantized = stored["tensors"]
    assert contents(matrix) == (lmmc.int16, MATRIX) and row.data_ptr() == matrix[1].data_ptr()
    assert type(weight) is lmmc.nn.Parameter and contents(weight) == (lmmc.bfloat16, [1.5, -2])
    assert contents(wide) == (lmmc.uint64, 7) and quantized.dequantize().tolist() == [[127] * 32]
    assert stored["attributes"] == (lmmc.float16, lmmc.Size([2, 3]), lmmc.device("cpu"))
