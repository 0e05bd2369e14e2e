import io
import json

import pytest

import lmmc

INDEX = "model.safetensors.index.json"
FIRST, SECOND = (f"model-0000{number}-of-00002.safetensors" for number in (1, 2))
WEIGHT_MAP = {"a": FIRST, "é": SECOND, "c": FIRST}
VALUES = [("a", 1), ("é", 2), ("c", 3)]


def write_index(folder, weight_map, encoding="utf-8", newline="\n"):
    fields = {"metadata": {"total_size": 24}, "weight_map": weight_map}
    text = json.dumps(fields, indent=2, ensure_ascii=False)
    (folder / INDEX).write_text(text, encoding, newline=newline)


def values(path, **options):
    return [(name, tensor.item()) for name, tensor in lmmc.load(path, **options).items()]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "snapshot"
    folder.mkdir()
    for shard in FIRST, SECOND:
        tensors = {name: lmmc.tensor(value) for name, value in VALUES if WEIGHT_MAP[name] == shard}
        lmmc.save(tensors, folder / shard, metadata={"format": "pt"})
    write_index(folder, WEIGHT_MAP)
    (folder / "config.json").write_text("{}")
    (folder / f"._{INDEX}").write_text("as macOS leaves")
    return folder


@pytest.mark.parametrize("mmap", [False, True])
def test_a_checkpoint_loads_by_its_index_or_its_folder(folder, mmap):
    with open(folder / INDEX, "rb") as file:
        for path in folder, folder / INDEX, file:
            assert lmmc.load_metadata(path) == {"format": "pt", "total_size": "24"}
            assert values(path, mmap=mmap) == VALUES
    assert lmmc.load(folder, mmap=mmap)["é"].readonly == mmap


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_index_that_windows_saved(folder, encoding):
    write_index(folder, WEIGHT_MAP, encoding, "\r\n")
    assert values(folder) == VALUES


def test_a_cache_of_links_to_blobs(folder):
    for number, path in enumerate(list(folder.iterdir())):
        path.rename(folder.parent / f"blob{number}")
        path.symlink_to(f"../blob{number}")
    assert values(folder) == values(folder / INDEX, mmap=True) == VALUES


def test_the_index_decides_between_shards_and_hides_nothing(folder):
    tensors = {"a": lmmc.tensor(9), "é": lmmc.tensor(2), "unlisted": lmmc.tensor(4)}
    lmmc.save(tensors, folder / SECOND)
    assert values(folder) == [*VALUES, ("unlisted", 4)]
    write_index(folder, {"c": FIRST, "é": SECOND})
    with pytest.raises(ValueError, match="another shard has 'a' too"):
        lmmc.load(folder)


@pytest.mark.parametrize("names", [["w"], ["w.codes", "w.scales"]])
def test_quantized_weights_in_a_shard(folder, names):
    lmmc.save({"w": lmmc.quantize(lmmc.full((1, 32), 127.0), "int8")}, folder / FIRST)
    write_index(folder, dict.fromkeys(names, FIRST))
    assert lmmc.load(folder)["w"].dequantize().tolist() == [[127] * 32]


@pytest.mark.parametrize(
    "shard, kind, message",
    [
        ("gone.safetensors", FileNotFoundError, f"shard of {INDEX} is missing.*gone.safetensors"),
        (SECOND, ValueError, f"'a' is not in its shard, '{SECOND}'"),
        (f"../snapshot/{FIRST}", ValueError, "outside the index's folder"),
        (f"{{folder}}/{FIRST}", ValueError, "outside the index's folder"),
        (INDEX, ValueError, "JSON, not a shard"),
    ],
)
def test_a_wrong_index_is_refused(folder, shard, kind, message):
    write_index(folder, {"a": shard.format(folder=folder)})
    with pytest.raises(kind, match=message):
        lmmc.load(folder)


def test_an_index_needs_a_place(folder):
    with pytest.raises(ValueError, match="found from its path"):
        lmmc.load(io.BytesIO((folder / INDEX).read_bytes()))


def test_which_checkpoint_a_folder_means(folder):
    lmmc.save({"z": lmmc.tensor(0)}, folder / "consolidated.safetensors")
    assert values(folder) == VALUES
    lmmc.save({"y": lmmc.tensor(5)}, folder / "model.safetensors")
    with pytest.raises(ValueError, match=f"both '{INDEX}' and 'model.safetensors'"):
        lmmc.load(folder)
    write_index(folder, {"y": "model.safetensors"})
    assert values(folder) == [("y", 5)]
    (folder / INDEX).unlink()
    assert values(folder) == [("y", 5)]
    for name in "model.safetensors", "consolidated.safetensors", SECOND:
        (folder / name).unlink()
    with pytest.raises(ValueError, match="but not their index"):
        lmmc.load(folder)
    (folder / FIRST).rename(folder / "adapter.safetensors")
    assert values(folder) == [("a", 1), ("c", 3)]
    with pytest.raises(ValueError, match="has no .safetensors file"):
        lmmc.load(folder.parent)
