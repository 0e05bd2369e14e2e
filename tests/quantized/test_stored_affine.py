"""Affine-quantized tensors in files and pickles. The golden ones are never rewritten."""

import copy
import pickle
from pathlib import Path

import pytest

import lmmc

GOLDEN = Path(__file__).with_name("golden")
X = lmmc.tensor([[-1.0, 0.0], [1.0, 2.0]])


def examples():
    """Each holds X exactly."""
    scales = lmmc.tensor([0.5, 0.25])
    return {
        "whole": lmmc.quantize_per_tensor(X, 0.125, 10, lmmc.quint8),
        "rows": lmmc.quantize_per_channel(X, scales, lmmc.tensor([-3, 1000]), 0, lmmc.qint32),
        "columns": lmmc.quantize_per_channel(X, scales, lmmc.tensor([1.0, 2.0]), 1, lmmc.qint8),
    }


def check(stored):
    assert list(stored) == list(examples())
    for name, q in examples().items():
        assert stored[name].equal(q) and stored[name].qscheme() is q.qscheme()
        assert stored[name].dequantize().equal(X)


def test_round_trips(tmp_path):
    lmmc.save(examples(), tmp_path / "q.safetensors")
    check(lmmc.load(tmp_path / "q.safetensors", mmap=True))
    check(pickle.loads(pickle.dumps(examples())))
    check(copy.deepcopy(examples()))
    constants = [lmmc.qint8, lmmc.per_tensor_affine]
    assert pickle.loads(pickle.dumps(constants)) == constants


def test_version_1():
    check(lmmc.load(GOLDEN / "affine1.safetensors"))
    check(pickle.loads((GOLDEN / "affine1.pickle").read_bytes()))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "version 1, not 2"),
        ({"axis": 2}, "no axis 2"),
        ({"axis": "0"}, "an int or null"),
        ({"axis": None}, r"must have shape \(\)"),
        ({"codes": X}, "int8, uint8 or int32"),
        ({"codes": [1]}, "a Tensor"),
        ({"scales": None}, "scales are missing"),
        ({"scales": X[0]}, "positive"),
        ({"zero_points": X[1] * 1e10}, "a zero point must be"),
    ],
)
def test_damaged_parts_are_refused(change, words):
    kind, *given = examples()["rows"].__reduce__()[1]
    changed = ({key: change.get(key, value) for key, value in each.items()} for each in given)
    with pytest.raises(lmmc.Error, match=words):
        lmmc.rebuild_composite(kind, *changed)


@pytest.mark.parametrize(("scale", "zero"), [(1, 0), (True, 0), (1.0, True)])
def test_parameters_of_the_wrong_kind_are_refused(scale, zero):
    parts = {"scales": lmmc.tensor(scale), "zero_points": lmmc.tensor(zero)}
    parts["codes"] = lmmc.ones(1, dtype=lmmc.int8)
    with pytest.raises(lmmc.Error, match="scales must be floats"):
        lmmc.rebuild_composite("affine", {"version": 1, "axis": None}, parts)
