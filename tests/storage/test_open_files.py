import gzip
import io
import tarfile
import tempfile

import numpy as np
import pytest

import lmmc

TENSOR = lmmc.arange(600.0).view(20, 30).T
every_format = pytest.mark.parametrize("format", ["npy", "npz", "safetensors"])
both_ways = pytest.mark.parametrize("mmap", [False, True])


class Trickle(io.RawIOBase):
    """A stream that cannot seek, and moves a few bytes at a time, as a socket may."""

    def __init__(self, room=10**6):
        self.data, self.room = bytearray(), room

    def write(self, data):
        if len(self.data) >= self.room:
            raise BrokenPipeError
        self.data += data[:7]
        return len(data[:7])

    def readinto(self, buffer):
        count = min(7, len(buffer), len(self.data))
        buffer[:count], self.data = self.data[:count], self.data[count:]
        return count


@every_format
@both_ways
@pytest.mark.parametrize("prefix", [b"", b"a prefix of odd length."])
@pytest.mark.parametrize(
    "make",
    [
        io.BytesIO,
        tempfile.TemporaryFile,
        tempfile.NamedTemporaryFile,
        tempfile.SpooledTemporaryFile,
        lambda: tempfile.TemporaryFile(buffering=0),
        lambda: tempfile.TemporaryFile("a+b"),
    ],
)
def test_a_file_is_used_from_its_position_and_left_open(make, prefix, format, mmap):
    with make() as file:
        file.write(prefix)
        lmmc.save(TENSOR, file, format=format)
        end = file.tell()
        file.seek(len(prefix))
        assert lmmc.load_metadata(file) == {}
        result = lmmc.load(file, mmap=mmap)
        assert file.tell() == end
    assert result.equal(TENSOR) and result.readonly == mmap


@both_ways
def test_saves_in_turn_load_in_turn(tmp_path, mmap):
    with open(tmp_path / "log", "w+b") as file:
        np.save(file, [0])
        for number, format in enumerate(["safetensors", "npy", "npz"], 1):
            lmmc.save(lmmc.tensor([number]), file, format=format)
        file.seek(0)
        assert [lmmc.load(file, mmap=mmap).item() for _ in range(4)] == [0, 1, 2, 3]
        with pytest.raises(ValueError, match=r"log.*nothing after its position.*seek\(0\)"):
            lmmc.load(file)


def test_one_archive_is_not_taken_for_another():
    file = io.BytesIO()
    for number in 1, 2:
        lmmc.save(lmmc.tensor(number), file, format="npz")
    file.seek(0)
    with pytest.raises(ValueError, match="BytesIO: another archive follows"):
        lmmc.load(file)


@every_format
def test_a_stream_needs_no_seeking(format):
    stream = Trickle()
    lmmc.save(TENSOR, stream, format=format)
    if format != "safetensors":
        theirs = np.load(io.BytesIO(stream.data))
        assert np.array_equal(theirs if format == "npy" else theirs["__tensor__"], TENSOR)
    assert lmmc.load(stream).equal(TENSOR)
    with pytest.raises(BrokenPipeError):
        lmmc.save(TENSOR, Trickle(room=1000), format=format)


@every_format
@both_ways
def test_a_file_inside_another_is_read_and_not_mapped(tmp_path, format, mmap):
    with gzip.open(tmp_path / "a.gz", "wb") as file:
        lmmc.save(TENSOR, file, format=format)
    with gzip.open(tmp_path / "a.gz") as file:
        assert lmmc.load(file, mmap=mmap).equal(TENSOR)
    lmmc.save(TENSOR, tmp_path / "a", format=format)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "a", "a")
    with tarfile.open(tmp_path / "a.tar") as archive:
        assert lmmc.load(archive.extractfile("a"), mmap=mmap).equal(TENSOR)


def test_the_name_of_an_open_file_chooses_the_format(tmp_path):
    with open(tmp_path / "a.npy", "wb") as file:
        lmmc.save(TENSOR, file)
        assert np.array_equal(np.load(tmp_path / "a.npy"), TENSOR)


@pytest.mark.peers
def test_a_file_without_a_name_gets_safetensors():
    from safetensors.numpy import load

    file = io.BytesIO()
    lmmc.save({"a": TENSOR}, file, metadata={"step": "1"})
    assert np.array_equal(load(file.getvalue())["a"], TENSOR)
    assert lmmc.load_metadata(io.BytesIO(file.getvalue())) == {"step": "1"}


def test_a_refused_save_writes_nothing():
    file = io.BytesIO()
    with pytest.raises(ValueError, match="cannot hold the name"):
        lmmc.save({"a": TENSOR, "\0": TENSOR}, file, format="npz")
    assert file.getvalue() == b""


@pytest.mark.parametrize("use", [lmmc.load, lambda file: lmmc.save(TENSOR, file)])
def test_a_file_that_cannot_serve_is_refused(use):
    with tempfile.NamedTemporaryFile("w+") as text, pytest.raises(TypeError, match="binary mode"):
        use(text)
    with io.BytesIO() as closed:
        pass
    with pytest.raises(lmmc.Error, match="closed file"):
        use(closed)
    with pytest.raises(TypeError, match="a path or an open file, not int"):
        use(1)


def test_contents_in_place_of_a_path_are_refused_with_advice():
    file = io.BytesIO()
    lmmc.save(lmmc.ones(2), file)
    with pytest.raises(ValueError, match="contents in io.BytesIO"):
        lmmc.load(file.getvalue())
