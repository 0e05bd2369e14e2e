"""Quantized weights in files and pickles. The golden ones are never rewritten."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from by_the_book import FORMATS, LARGEST, from_stored

import lmmc
from lmmc._ops.io.formats import safetensors, streams

GOLDEN = Path(__file__).with_name("golden")
KEY = "lmmc.quantized"


def golden_weights(format):
    """Every format holds these exactly, in groups of 8."""
    weights = np.random.RandomState(0).choice([-4, -3, -2, -1, 0, 1, 2, 3, 4], (18, 11))
    weights[:, ::8] = LARGEST[format]
    return (weights * 2.0 ** (np.arange(18)[:, None] - np.arange(11) // 8)).astype("float32")


def facts(q):
    return q.format, q.shape, q.group_size, q.nbytes, q.dequantize().tolist()


def raw(path):
    with path.open("rb") as file:
        source = streams.Source(file, is_whole=True, wants_map=False)
        tensors, metadata = safetensors.read(source)
        return tensors, json.loads(metadata[KEY])


@pytest.fixture(params=FORMATS)
def q(request):
    weights = np.random.default_rng(0).standard_normal((35, 70), "float32")
    return lmmc.quantize(lmmc.tensor(weights), request.param, 24)


@pytest.mark.parametrize("mmap", [False, True])
def test_files_round_trip(q, mmap, tmp_path):
    path, x = tmp_path / "w.safetensors", lmmc.arange(70.0)
    lmmc.save(q, path)
    assert facts(lmmc.load(path, mmap=mmap)) == facts(q)
    lmmc.save({"w": q, "odd": lmmc.ones(3).byte(), "": q.T}, path, metadata={"a": "b"})
    before = lmmc.memory_stats()["live_bytes"]
    stored = lmmc.load(path, mmap=mmap)
    assert (lmmc.memory_stats()["live_bytes"] - before < q.nbytes) == mmap
    assert list(stored) == ["w", "odd", ""]
    assert (facts(stored["w"]), facts(stored[""])) == (facts(q), facts(q.T))
    assert (stored["w"] @ x).equal(q @ x)
    assert lmmc.load_metadata(path) == {"a": "b"}


def test_pickles_and_copies(q):
    for protocol in 2, 5:
        assert facts(pickle.loads(pickle.dumps(q.T, protocol))) == facts(q.T)
    assert facts(copy.copy(q)) == facts(copy.deepcopy(q)) == facts(q)


@pytest.mark.peers
def test_safetensors_finds_the_documented_layout(q, tmp_path):
    from safetensors import safe_open

    lmmc.save({"w": q}, tmp_path / "w.safetensors")
    with safe_open(tmp_path / "w.safetensors", "numpy") as file:
        entry = json.loads(file.metadata()[KEY])["w"]
        parts = file.get_tensor("w.codes"), file.get_tensor("w.scales")
    assert (entry.pop("version"), entry.pop("transposed")) == (1, False)
    np.testing.assert_array_equal(from_stored(*parts, **entry), q.dequantize())


@pytest.mark.parametrize("format", FORMATS)
def test_version_1(format, isa):
    path, expected = GOLDEN / "version1.safetensors", golden_weights(format)
    for stored in (
        lmmc.load(path, mmap=True),
        pickle.loads((GOLDEN / "version1.pickle").read_bytes()),
    ):
        np.testing.assert_array_equal(stored[format].dequantize(), expected)
    parts = (raw(path)[0][f"{format}.{part}"].numpy() for part in ("codes", "scales"))
    np.testing.assert_array_equal(from_stored(*parts, format, (18, 11), 8), expected)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2, "later": 1}, "version 1, not 2"),
        ({"later": 1}, "exactly the fields"),
        ({"format": "int3"}, "int3"),
        ({"format": "int4"}, "codes must be 144 contiguous uint8"),
        ({"group_size": 4}, "scales must be 54 contiguous uint16"),
        ({"group_size": 0}, "at least 1"),
        ({"group_size": "8"}, "str"),
        ({"shape": []}, "shape"),
        ({"shape": [-18, -11]}, "shape"),
        ({"shape": [2**30, 2**30]}, "cannot hold"),
        ({"shape": [2**40, 2**40]}, "too large"),
        ({"shape": [2, 9, 11], "transposed": True}, "transposed"),
        ("{", "not valid JSON"),
        ("[]", "not a JSON object"),
        ("scales", "scales are missing"),
    ],
)
def test_a_damaged_file_is_refused(change, words, tmp_path):
    tensors, table = raw(GOLDEN / "version1.safetensors")
    if isinstance(change, dict):
        table["int8"].update(change)
    elif change == "scales":
        del tensors["int8.scales"]
    with (tmp_path / "w.safetensors").open("wb") as file:
        safetensors.write(file, tensors, {KEY: change if "JSON" in words else json.dumps(table)})
    with pytest.raises(lmmc.Error, match=f"w.safetensors.*{words}"):
        lmmc.load(tmp_path / "w.safetensors")


def test_what_cannot_be_saved(q, tmp_path):
    with pytest.raises(lmmc.Error, match="npz cannot hold quantized"):
        lmmc.save(q, tmp_path / "w.npz")
    with pytest.raises(lmmc.Error, match=r"needs the name 'w\.scales'"):
        lmmc.save({"w": q, "w.scales": q.scales}, tmp_path / "w.safetensors")
    with pytest.raises(lmmc.Error, match="reserved"):
        lmmc.save(q, tmp_path / "w.safetensors", metadata={KEY: "{}"})
    assert not list(tmp_path.iterdir())


def test_empty_weights_cannot_have_a_shape_that_no_tensor_can():
    parts = lmmc.empty(0, dtype=lmmc.uint8), lmmc.empty(0, dtype=lmmc.uint16)
    with pytest.raises(lmmc.Error, match="too large"):
        lmmc.QuantizedTensor(1, "int8", (0, 2**60, 70), 32, *parts)
