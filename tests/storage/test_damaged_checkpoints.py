"""A checkpoint runs no code, and takes no more time or memory than its size explains."""

import io
import itertools
import struct
import tracemalloc
import zipfile
from collections import OrderedDict

import fuzzing
import pytest
from fuzzing.pt_files import call, data, group, name, streamed, zipped

import lmmc

FOUR = {"data/0": bytes(16)}
DICT = call("collections.OrderedDict")


def storage(count=4, kind="torch.FloatStorage", *view):
    return group(data("storage"), name(kind), *map(data, ("0", "cpu", count, *view))) + b"Q"


def arguments(offset=0, size=(4,), stride=(1,), *marks, of=None):
    return of or storage(), *map(data, (offset, size, stride, False, None, *marks))


def tensor(*layout, of=None):
    return call("torch._utils._rebuild_tensor_v2", *arguments(*layout, of=of))


def marked(state, function="torch._utils._rebuild_tensor_v2"):
    parts = name(function), name("torch.Tensor"), group(*arguments()), data(state)
    return call("torch._tensor._rebuild_from_type_v2", *parts)


def composite(facts, part):
    return call("lmmc.rebuild_composite", data("quantized"), facts, b"}" + data("a") + part + b"s")


DOUBLED = b")" + b"q\0h\0\x86" * 30  # a tuple with 2**30 leaves
COLLIDING = b"".join(data(n * (2**61 - 1)) + b"N" for n in range(3000))
LARGE = data(b"x" * 50_000) + b"q\0"
PICKLES = [
    (call("builtins.print", data("ran")), "needs 'builtins.print'.*weights_only=False"),
    (data("builtins") + data("print") + b"\x93", "needs 'builtins.print'"),
    (name("torch.load"), "needs 'torch.load'"),
    (name("torch.Size.__new__"), "needs"),
    (b"(ibuiltins\nprint\n", "opcode b'i'"),
    (b"\x82\1", "opcode"),
    (call("torch.Tensor", data(10**10)), "only data"),
    (call("torch.FloatStorage", data(10**10)), "only data"),
    (name("torch.Tensor") + data((10**10,)) + b"\x81", "without calling"),
    (call("builtins.bytearray", data(10**10)), "calls bytearray as no pickle"),
    (call("builtins.bytes", data(10**10)), "calls bytes as no pickle"),
    (call("builtins.set", tensor(0, (10**10,), (0,))), "calls set as no pickle"),
    (call("collections.OrderedDict", b"]" + tensor(0, (10**10,), (0,)) + b"a"), "not pairs"),
    (call("torch.Size", tensor(0, (10**10,), (0,))), "other than ints"),
    (call("_codecs.encode", data("a"), data("punycode")), "codec"),
    (name("collections.OrderedDict") + data({"a": 1}) + b"b", "sets the state of a type"),
    (name("torch.float32") + data({"a": 1}) + b"b", "sets the state of a dtype"),
    (tensor() + data({"a": 1}) + b"b", "sets the state of a Tensor"),
    (tensor() + b"K\0K\0s", "sets items of a Tensor"),
    (DICT + data({"items": 1}) + b"b", "attribute 'items'"),
    (DICT + data((None, {"a": 1})) + b"b", "other than attributes"),
    (marked({"__array_interface__": {}}), "attribute '__array_interface__'"),
    (marked({}, "builtins.bytearray"), "not made from a dense tensor"),
    (b"Nr\xff\xff\xff\x7f", "memo index"),
    (b"Nq\1h\0", "no such entry"),
    (b"\x8e" + struct.pack("<Q", 2**40), "ends early"),
    (b"\x96" + struct.pack("<Q", 2**40), "ends early"),
    (b"}" + DOUBLED + b"Ns", "far more work"),
    (b"})" + b"\x85" * 5000 + b"Ns", "nested over 32"),
    (b"}(" + COLLIDING + b"u", "far more work"),
    (LARGE + call("builtins.bytearray", b"h\0") * 1000, "far more work"),
    (composite(b"}" + data("version") + DOUBLED + b"s", tensor()), "far larger"),
    (composite(b"}", tensor(0, (10**10,), (0,))), "far larger"),
    (tensor(of=storage(10**10)), "should have 40,000,000,000 bytes, but has 16"),
    (storage() + storage(2, "torch.LongStorage"), "two dtypes"),
    (tensor(0, (10**10,), (0,)).replace(b"\x89", b"\x88"), "far larger"),  # it requires grad
    (call("torch._utils._rebuild_parameter", tensor(0, (10**10,), (0,)), b"\x88N"), "far larger"),
    (tensor(of=storage(-4)), "other than a storage"),
    (tensor(of=data([1])), "no storage"),
    (tensor(1), "past the end"),
    (tensor(0, (2, 2), (2**62, 2**62)), "past the end"),
    (tensor(3, (4,), (-1,)), "sizes and strides"),
    (tensor(0, (1,) * 17, (1,) * 17), "rank 17"),
    (tensor(0, (4,), (1,), {"other": True}), "marks"),
    (name("torch._utils._rebuild_sparse_tensor"), "sparse"),
]


def overlapping():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a/data.pkl", b"N." + bytes(1000))
        archive.filelist *= 3
    return file.getvalue()


FILES = [
    *((zipped(pickled + b".", FOUR), message) for pickled, message in PICKLES),
    (zipped(tensor() + b".", {}), "lacks 'data/0'"),
    (zipped(b"N." + bytes(10**6), {}, zipfile.ZIP_DEFLATED), "compressed over 32"),
    (zipped(b"N.", {}).replace(b"\0\0\x80\1", b"\x10\0\x80\1"), "marked as a folder"),
    (overlapping(), "more bytes than the archive has"),
    (zipped(b"N.", {"constants.pkl": b""}), "TorchScript"),
    (zipped(b"N.", {"version": b"99"}), "versions up to 10, not b'99'"),
    (zipped(b"N.", {"byteorder": b"middle"}), "byte order"),
    (zipped(b"N.", {}).replace(b"N.", b")."), "CRC"),
    (streamed(storage(10**10) + b".", {"0": (10**10, b"")}), "ends inside the storage"),
    (streamed(storage() + b".", {"0": (3, bytes(16))}), "two sizes"),
    (streamed(storage() + b".", {}), "not those that it uses"),
    (streamed(b"\x8e" + struct.pack("<Q", 2**40), {}), "ends early"),
]


@pytest.mark.parametrize("file, message", FILES, ids=[message for _, message in FILES])
def test_it_is_refused_before_any_large_allocation(file, message, capsys):
    tracemalloc.start()
    try:
        with pytest.raises(lmmc.Error, match=message):
            lmmc.load(io.BytesIO(file))
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()
    assert not capsys.readouterr().out


def test_a_broadcast_view_is_not_filled_in_to_negate_it():
    file = zipped(tensor(0, (10**12,), (0,), {"neg": True}) + b".", FOUR)
    assert lmmc.load(io.BytesIO(file)).stride() == (0,)


def test_deep_and_shared_containers_are_not_walked():
    loaded = lmmc.load(io.BytesIO(zipped(DOUBLED + b"\x85" * 20_000 + b".", {})))
    assert len(loaded) == 1


def test_what_python_2_wrote():
    pair = b"](U\2\xc3\xa9I4294967296\ne"
    file = streamed(b"\x80\2" + call("collections.OrderedDict", b"]" + pair + b"a") + b".", {})
    assert lmmc.load(io.BytesIO(file)) == OrderedDict(é=2**32)
    assert list(lmmc.load(io.BytesIO(file), encoding="latin1")) == ["Ã©"]


def test_every_truncation_is_refused():
    lmmc.save([lmmc.ones(4)], file := io.BytesIO())
    for whole in file.getvalue(), streamed(tensor() + b".", {"0": (4, bytes(16))}):
        lmmc.load(io.BytesIO(whole))
        for size in range(len(whole)):
            with pytest.raises(lmmc.Error):
                lmmc.load(io.BytesIO(whole[:size]))


def test_the_fuzzer_agrees_with_pytorch(tmp_path, torch):
    verdicts = fuzzing.verdicts(fuzzing.target_named("pt"), 1, tmp_path / "input.pt")
    assert sum(itertools.islice(verdicts, 500)) > 100
