import gzip
import io
import json
import pickle
import struct
import tracemalloc
import warnings
import zipfile

import numpy as np
import pytest

import lmmc


def safetensors(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def entry(shape, begin, end, dtype="F32"):
    return {"dtype": dtype, "shape": shape, "data_offsets": [begin, end]}


def npy(shape, data, descr="<f4"):
    file = io.BytesIO()
    fields = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, fields)
    return file.getvalue() + data


def npz(member, method=zipfile.ZIP_STORED, claimed_size=None, name="a.npy"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr(name, member)
        archive.filelist[0].file_size = claimed_size or len(member)
    return file.getvalue()


ONE, HUGE = npy((1,), bytes(4)), npy((10**9,), b"")
EMPTY = json.dumps(entry([0], 0, 0)).encode()
CASES = [
    ("safetensors", safetensors({"a": entry([100], 0, 4)}, bytes(4)), "400 bytes, over 4"),
    ("safetensors", safetensors({"a": entry([10**9], 0, 4 * 10**9)}, bytes(4)), "but 4 follow"),
    ("safetensors", safetensors({"a": entry([1], 0, 4)}, bytes(8)), "but 8 follow"),
    ("safetensors", safetensors({"a": entry([1], 4, 8)}, bytes(8)), "begins at byte 4"),
    ("safetensors", safetensors(dict.fromkeys("ab", entry([1], 0, 4)), bytes(4)), "'b' begins"),
    ("safetensors", safetensors({"a": entry([-1], 0, 4)}), "needs a dtype"),
    ("safetensors", safetensors({"a": entry([True], 0, 4)}, bytes(4)), "needs a dtype"),
    ("safetensors", safetensors({"a": 5}), "needs a dtype"),
    ("safetensors", safetensors({"a": entry([0, 2**40, 2**40], 0, 0)}), "too large"),
    ("safetensors", safetensors({"a": entry([1] * 17, 0, 4)}, bytes(4)), "rank 17"),
    ("safetensors", safetensors({"a": entry([1], 0, 2, "F8_E8M0")}, b"a"), "but 1 follow"),
    ("safetensors", safetensors({"a": entry([1], 1, 0, "F8_E8M0")}), "ends before it begins"),
    ("safetensors", safetensors({"__metadata__": {"a": 1}}), "text to text"),
    ("safetensors", safetensors(b'{"a": %b, "\\u0061": %b}' % (EMPTY, EMPTY)), "appears twice"),
    ("safetensors", safetensors(b'{"__metadata__": {"a": "", "a": ""}}'), "'a' appears twice"),
    ("safetensors", safetensors(b'{"a": {"shape": [1], %b}' % EMPTY[1:]), "once each"),
    ("safetensors", safetensors(b"[]"), "not a JSON object"),
    ("safetensors", safetensors(b"[" * 100_000), "not valid JSON"),
    ("safetensors", safetensors(b"{\xff}"), "not valid JSON"),
    ("safetensors", (100_000_001).to_bytes(8, "little") + b"{}", "limit of 100 MB"),
    ("safetensors", safetensors({"__metadata__": False}), "text to text"),
    ("safetensors", safetensors({"__metadata__": []}), "text to text"),
    ("safetensors", safetensors({"\ud800": entry([0], 0, 0)}), "surrogates"),
    ("safetensors", safetensors({"a": entry([0], 0, 0) | {"b": float("nan")}}), "not valid JSON"),
    ("safetensors", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ("safetensors", b"\n<!DOCTYPE html><title>Sign in</title>", "a web page"),
    ("safetensors", npz(b"", name="model/data.pkl"), "pickle ends early"),
    ("safetensors", b"", "ends after 0 bytes"),
    ("npy", npy((100,), bytes(4)), "400 bytes, but 4 follow"),
    ("npy", HUGE, "but 0 follow"),
    ("npy", npy((1,), bytes(8)), "but 8 follow"),
    ("npy", npy((-1, -1), bytes(4)), r"\(-1, -1\)"),
    ("npy", npy((1,) * 17, bytes(4)), "rank 17"),
    ("npy", npy((1,), bytes(8), "|O"), "pickled objects"),
    ("npy", npy((1,), bytes(4), "<U1"), "not numbers"),
    ("npy", b"\x93NUMPY\x02\x00" + struct.pack("<I", 2**32 - 1), "limit is 10,000"),
    ("npy", b"1,2,3\n4,5,6\n", "magic string"),
    ("npy", b"\x93NUMPY\x01\x01" + ONE[8:], "version is 1.1"),
    ("npy", npy((1,), bytes(16), ">f16"), "long doubles"),
    ("npy", npy((1,), bytes(2), "<V2"), "bfloat16"),
    ("npy", npy((0, 2**63), b""), "no array has the shape"),
    ("npy", ONE + ONE, "several arrays"),
    ("npy", gzip.compress(ONE, mtime=0), "a gzip file"),
    ("npy", b"", "not a valid .npy header"),
    ("npz", npz(npy((100,), bytes(4))), "'a.npy': .* but 4 follow"),
    ("npz", npz(HUGE, claimed_size=len(HUGE) + 4 * 10**9), "cannot hold"),
    ("npz", npz(HUGE, zipfile.ZIP_DEFLATED, len(HUGE) + 4 * 10**9), "cannot hold"),
    ("npz", npz(npy((1,), bytes(4)))[:-30], "not a whole zip"),
    ("npz", npz(b"", name="model/notes.txt"), "no .npy file, only .*notes.txt"),
    ("npz", b"", "not a whole zip"),
    ("bin", b"1,2,3\n4,5,6\n", "not a .npy, .npz or .safetensors file"),
    ("bin", pickle.dumps({"a": 1}), "a plain pickle"),
    ("json", b"[]", "no weight_map"),
    ("json", b"// shards\n{}", "not valid JSON.*line 1"),
    ("json", b'{"n_layer": 12}', "no weight_map"),
    ("json", b'{"weight_map": {"a": "b', "not valid JSON"),
]


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("suffix, data, message", CASES, ids=[case[2] for case in CASES])
def test_a_damaged_file_is_refused_before_any_large_allocation(
    tmp_path, suffix, data, message, mmap
):
    path = tmp_path / f"bad.{suffix}"
    path.write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(lmmc.Error, match=f"bad.{suffix}.*{message}"):
            lmmc.load(path, mmap=mmap)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("name", ["a.npy", "a.npz", "compressed.npz", "a.safetensors"])
def test_every_truncation_is_refused_and_every_bad_byte_is_survived(tmp_path, name, mmap):
    path = tmp_path / name
    lmmc.save(lmmc.arange(6.0), path)
    if name == "compressed.npz":
        np.savez_compressed(path, a=np.arange(6.0))
    whole = path.read_bytes()
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(lmmc.Error):
            lmmc.load(path, mmap=mmap)
    refusals = 0
    for position in range(len(whole)):
        for flip in (0x01, 0xFF):
            path.write_bytes(
                whole[:position] + bytes([whole[position] ^ flip]) + whole[position + 1 :]
            )
            try:
                with warnings.catch_warnings(action="ignore"):  # NumPy's, about odd headers
                    lmmc.load(path, mmap=mmap)
            except lmmc.Error:
                refusals += 1
    assert refusals > 50


@pytest.mark.parametrize("mmap", [False, True])
def test_an_array_in_an_archive_needs_no_suffix(tmp_path, mmap):
    (tmp_path / "a.npz").write_bytes(npz(ONE, name="weights"))
    with np.load(tmp_path / "a.npz") as theirs:
        ours = lmmc.load(tmp_path / "a.npz", mmap=mmap)
        assert ours["weights"].tolist() == theirs["weights"].tolist() == [0]


def test_metadata_is_read_whatever_the_dtypes(tmp_path):
    header = {"__metadata__": {"a": "b"}, "x": entry([1], 0, 1, "F8_E8M0")}
    (tmp_path / "a.safetensors").write_bytes(safetensors(header, b"x"))
    assert lmmc.load_metadata(tmp_path / "a.safetensors") == {"a": "b"}
