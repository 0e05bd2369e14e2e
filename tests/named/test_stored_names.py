"""Named tensors in files and pickles. The golden ones are never rewritten."""

import copy
import json
import pickle
import subprocess
import sys
from multiprocessing.reduction import ForkingPickler
from pathlib import Path

import pytest

import lmmc
from lmmc._ops.io.formats import safetensors

from samples import refused

GOLDEN = Path(__file__).with_name("golden")
FACTS = ("row", None), [[1, 2, 3], [4, 5, 6]]


def example(**options):
    return lmmc.tensor(FACTS[1], dtype=lmmc.float32, names=FACTS[0], **options)


def facts(x):
    return x.names, x.tolist()


@pytest.mark.parametrize("mmap", [False, True])
def test_files_round_trip(mmap, tmp_path):
    path = tmp_path / "x.safetensors"
    lmmc.save(example(requires_grad=True), path)
    assert facts(lmmc.load(path, mmap=mmap)) == FACTS
    lmmc.save({"t": example().T, "plain": lmmc.ones(1)}, path, metadata={"a": "b"})
    stored = lmmc.load(path, mmap=mmap)
    assert list(stored) == ["t", "plain"] and facts(stored["t"].T) == FACTS
    assert stored["t"].readonly == mmap and lmmc.load_metadata(path) == {"a": "b"}
    with refused(TypeError, "npz cannot hold names"):
        lmmc.save(example(), tmp_path / "x.npz")


def test_pickles_and_copies():
    x = example(requires_grad=True)
    for twin in pickle.loads(pickle.dumps(x)), copy.copy(x), copy.deepcopy(x):
        assert facts(twin) == FACTS and twin.requires_grad and twin.is_leaf


def test_shared_memory():
    x = example().share_memory_()
    twin = ForkingPickler.loads(ForkingPickler.dumps(x))
    assert facts(twin) == FACTS and twin.is_shared()


def test_version_1():
    assert facts(lmmc.load(GOLDEN / "version1.safetensors")["x"]) == FACTS
    assert facts(pickle.loads((GOLDEN / "version1.pickle").read_bytes())["x"]) == FACTS


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"version": 2}, "version 1, not 2"),
        ({"version": True, "names": ["a"]}, "an int as version"),
        ({"version": 1}, "exactly the fields"),
        ({"version": 1, "names": "a"}, "tuple or list"),
        ({"version": 1, "names": [["a"]]}, "str or None"),
        ({"version": 1, "names": ["a", "b"]}, "as many names"),
    ],
)
def test_a_damaged_file_is_refused(entry, words, tmp_path):
    with (tmp_path / "x.safetensors").open("wb") as file:
        safetensors.write(
            file, {"x.values": lmmc.ones(2)}, {"lmmc.named": json.dumps({"x": entry})}
        )
    with pytest.raises(lmmc.Error, match=f"the named 'x'.*{words}"):
        lmmc.load(tmp_path / "x.safetensors")


def test_only_the_kinds_in_a_file_are_imported():
    code = "import lmmc, sys; lmmc.load(sys.argv[1]); assert 'quantized' not in str(sys.modules)"
    subprocess.run([sys.executable, "-c", code, GOLDEN / "version1.safetensors"], check=True)
