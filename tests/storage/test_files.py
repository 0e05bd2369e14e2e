import os
import resource
import zipfile

import numpy as np
import pytest

import lmmc

from samples import NUMPY_DTYPES, assert_same, random_array, random_shape

SUFFIXES = [".npy", ".npz", ".safetensors"]
both_ways = pytest.mark.parametrize("mmap", [False, True])


def arrays(dtypes=NUMPY_DTYPES):
    rng = np.random.default_rng(0)
    shapes = [(), (0, 3), (3, 5), *(random_shape(rng) for _ in range(3))]
    return {
        f"{dtype}.{i}": random_array(rng, shape, dtype)
        for dtype in dtypes
        for i, shape in enumerate(shapes)
    }


def as_tensors(named):
    return {name: lmmc.from_numpy(array) for name, array in named.items()}


def assert_all_same(tensors, named):
    assert sorted(tensors) == sorted(named)
    for name, array in named.items():
        assert_same(tensors[name], array)


@both_ways
def test_npy_interchanges_with_numpy(tmp_path, mmap):
    path = tmp_path / "a.npy"
    for array in arrays().values():
        lmmc.save(lmmc.from_numpy(array), path)
        np.testing.assert_array_equal(np.load(path), array, strict=True)
        swapped = array.astype(array.dtype.newbyteorder())
        for variant in (array, np.array(array, order="F"), swapped):
            np.save(path, variant)
            assert_same(lmmc.load(path, mmap=mmap), array)
            assert lmmc.load(path, mmap=mmap).readonly == mmap


@both_ways
@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_npz_interchanges_with_numpy(tmp_path, mmap, write):
    path, named = tmp_path / "a.npz", arrays()
    write(path, **named)
    assert_all_same(lmmc.load(path, mmap=mmap), named)
    lmmc.save(as_tensors(named), path)
    with np.load(path) as theirs:
        assert_all_same(as_tensors(theirs), named)
    assert list(lmmc.load(path, mmap=mmap)) == list(named)


@both_ways
def test_safetensors_interchanges_with_its_package(tmp_path, mmap, torch):
    from safetensors import safe_open
    from safetensors.torch import save_file

    path, named = tmp_path / "a.safetensors", arrays(NUMPY_DTYPES[:-1])
    ours = as_tensors(named) | {"half": lmmc.tensor([[1.5, -2]]).bfloat16().T}
    lmmc.save(ours, path, metadata={"note": 'é "x"\n'})
    with safe_open(path, "pt") as file:
        assert file.metadata() == {"note": 'é "x"\n'}
        theirs = {name: file.get_tensor(name) for name in file.keys()}
    save_file(theirs, tmp_path / "b.safetensors", {"from": "them"})
    back = lmmc.load(tmp_path / "b.safetensors", mmap=mmap)
    assert lmmc.load_metadata(tmp_path / "b.safetensors") == {"from": "them"}
    assert theirs["half"].dtype is torch.bfloat16 and back.pop("half").tolist() == [[1.5], [-2]]
    assert_all_same(back, named)


@both_ways
@pytest.mark.parametrize("suffix", [*SUFFIXES, ".NPZ"])
def test_a_lone_tensor_comes_back_alone(tmp_path, suffix, mmap):
    lmmc.save(lmmc.arange(6).view(2, 3).T, os.fsencode(tmp_path / f"a{suffix}"))
    result = lmmc.load(str(tmp_path / f"a{suffix}"), mmap=mmap)
    assert result.tolist() == [[0, 3], [1, 4], [2, 5]] and result.readonly == mmap
    assert lmmc.load_metadata(tmp_path / f"a{suffix}") == {}


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_names_stay_text_and_everything_saved_can_be_mapped(tmp_path, suffix):
    names = ["", "a/../b", "file", "allow_pickle", "x.npy", 'é"\\\n', "🙂" * 300, "/abs", "dir/"]
    dtypes = [lmmc.int8, lmmc.float64, lmmc.int16] * 3
    saved = {name: lmmc.full((3,), i, dtype=dtypes[i]) for i, name in enumerate(names)}
    lmmc.save(saved, tmp_path / f"a{suffix}")
    loaded = lmmc.load(tmp_path / f"a{suffix}", mmap=True)
    assert [(k, v.tolist()) for k, v in loaded.items()] == [
        (k, [i] * 3) for i, k in enumerate(names)
    ]
    assert all(tensor.readonly for tensor in loaded.values())
    lmmc.save({}, tmp_path / f"a{suffix}")
    assert lmmc.load(tmp_path / f"a{suffix}", mmap=True) == {} and loaded["file"][0] == 2


@both_ways
def test_an_unaligned_safetensors_file_loads(tmp_path, mmap):
    header = b'{"a":{"dtype":"F64","shape":[2],"data_offsets":[0,16]},"__metadata__":null}'
    assert len(header) % 8
    data = np.array([1.5, 2.5]).tobytes()
    (tmp_path / "a.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    assert lmmc.load(tmp_path / "a.safetensors", mmap=mmap)["a"].tolist() == [1.5, 2.5]


def test_other_members_of_an_archive_are_passed_over(tmp_path):
    np.savez(tmp_path / "a.npz", x=[1])
    with zipfile.ZipFile(tmp_path / "a.npz", "a") as archive:
        archive.writestr("README.txt", "notes")
        archive.writestr("__MACOSX/._x.npy", "shadow")
    assert list(lmmc.load(tmp_path / "a.npz")) == ["x"]


def test_a_mapped_load_reads_nothing(tmp_path):
    size = 1 << 40  # of a sparse file, beyond any memory that could be reserved for it
    header = f'{{"a":{{"dtype":"U8","shape":[{size}],"data_offsets":[0,{size}]}}}}'.encode()
    with open(tmp_path / "a.safetensors", "wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.truncate(file.tell() + size)
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.uint8, (size,))
    faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    tensors = (
        lmmc.load(tmp_path / "a.safetensors", mmap=True)["a"],
        lmmc.load(tmp_path / "a.npy", mmap=True),
    )
    assert [(t.shape, t[-1].item(), t.readonly) for t in tensors] == [((size,), 0, True)] * 2
    assert resource.getrusage(resource.RUSAGE_SELF).ru_minflt - faults < 2000


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_write_by_pytorch_to_a_map_stays_out_of_the_file(tmp_path, suffix, torch):
    path = tmp_path / f"a{suffix}"
    lmmc.save(lmmc.ones(5000), path)
    mapped = lmmc.load(path, mmap=True)
    assert torch.from_dlpack(mapped).mul_(2).sum() == mapped.sum().item() == 10_000
    assert lmmc.load(path).sum() == lmmc.load(path, mmap=True).sum() == 5000
    with pytest.raises(lmmc.Error, match="read-only"):
        mapped.zero_()


@both_ways
@pytest.mark.parametrize("format", ["npy", "npz", "safetensors", "pt"])
@pytest.mark.parametrize("name", ["blob", "a.bin", *(f"a{suffix}" for suffix in SUFFIXES)])
def test_the_contents_decide_the_format(tmp_path, name, format, mmap):
    lmmc.save(lmmc.arange(3), tmp_path / f"usual.{format}")
    lmmc.save(lmmc.arange(3), tmp_path / name, format=format)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"usual.{format}").read_bytes()
    assert lmmc.load(tmp_path / name, mmap=mmap).tolist() == [0, 1, 2]


def test_a_header_whose_length_reads_as_json_is_no_index(tmp_path):
    length = b'{"' + bytes(6)
    (tmp_path / "blob").write_bytes(length + b"{}".ljust(int.from_bytes(length, "little")))
    assert lmmc.load(tmp_path / "blob") == {}


def test_without_a_suffix_the_format_is_one_that_holds_the_data(tmp_path):
    lmmc.save({"a": lmmc.ones(1).bfloat16()}, tmp_path / "a", metadata={"b": "c"})
    assert lmmc.load_metadata(tmp_path / "a") == {"b": "c"}
    lmmc.save({"a": lmmc.ones(1).cdouble(), "b": np.array(["text"])}, tmp_path / "a")
    with np.load(tmp_path / "a") as theirs:
        assert theirs["a"] == 1 and theirs["b"] == "text"
    with pytest.raises(ValueError, match="safetensors, npz, npy or pt, not 'h5'"):
        lmmc.save(lmmc.ones(1), tmp_path / "a", format="h5")


ONE = lmmc.ones(1)


@pytest.mark.parametrize(
    "obj, name, metadata, message",
    [
        (ONE.bfloat16(), "a.npy", None, "cannot hold lmmc.bfloat16; .safetensors can"),
        ({"a": ONE, "b": ONE.bfloat16()}, "a.npz", None, ".safetensors can"),
        (ONE.cdouble(), "a.safetensors", None, "cannot hold lmmc.complex128; .npz can"),
        ({"a": ONE}, "a.npy", None, "holds one tensor"),
        (ONE, "a.pt", {"a": "b"}, "cannot hold metadata"),
        ([ONE], "a.npz", None, "not list"),
        ({"a": [1]}, "a.npz", None, "Tensor for 'a'"),
        ({"a": np.array(["b"])}, "a.safetensors", None, "cannot hold <U1; .npz can"),
        ({"a": np.array([None])}, "a.npz", None, "Python objects"),
        ({"a": np.ma.array([1], mask=True)}, "a.npz", None, "Tensor for 'a'"),
        ({1: ONE}, "a.safetensors", None, "str for each name"),
        ({"a": ONE, "b\0": ONE}, "a.npz", None, "cannot hold the name"),
        ({"__MACOSX/a": ONE}, "a.npz", None, "cannot hold the name"),
        ({"\ud800": ONE}, "a.safetensors", None, "not valid Unicode"),
        ({"__metadata__": ONE}, "a.safetensors", None, "reserves"),
        ({"__tensor__": ONE}, "a.npz", None, "reserved"),
        (ONE, "a.npz", {"a": "b"}, "cannot hold metadata"),
        (ONE, "a.safetensors", {"a": 1}, "str for each metadata"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refused_save_leaves_the_old_file(tmp_path, obj, name, metadata, message):
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(lmmc.Error, match=message):
        lmmc.save(obj, tmp_path / name, metadata=metadata)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"old")]


def test_a_missing_place_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere/a.npy"):
        lmmc.save(ONE, tmp_path / "nowhere/a.npy")
    with pytest.raises(FileNotFoundError, match="nowhere/a.npy"):
        lmmc.load(tmp_path / "nowhere/a.npy")
