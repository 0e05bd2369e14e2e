"""PyTorch's checkpoints, in both directions."""

import argparse
import io
import json
import pickle
import subprocess
import sys
import zipfile
from collections import Counter, OrderedDict

import numpy as np
import pytest
from fuzzing.pt_files import call, contents_of, data, group, name, zipped

import lmmc
from lmmc import nn

DTYPES = sorted({str(v)[5:] for v in vars(lmmc).values() if type(v) is type(lmmc.int8)})
both_ways = pytest.mark.parametrize("mmap", [False, True])


def saved(obj, library=lmmc, **options):
    library.save(obj, file := io.BytesIO(), **options)
    return io.BytesIO(file.getvalue())


def again(obj, **options):
    return lmmc.load(saved(obj, format="pt"), **options)


def everything(t, dtypes=DTYPES):
    base, marked = t.arange(12.0), t.ones(2)
    marked.note = "kept"
    state = OrderedDict(weight=t.nn.Parameter(t.ones(2, 3).T), frozen=t.nn.Parameter(base, False))
    state._metadata = {"": {"version": 2}}
    return {
        "state": state,
        "views": [base, base.view(3, 4).T, base[3::4], base[5].expand(2, 2)],
        "dtypes": [t.arange(3).to(getattr(t, dtype)) for dtype in dtypes],
        "odd": (t.empty(0, 3), t.tensor(1.5, requires_grad=True), marked),
        "facts": [t.Size([2, 3]), t.bfloat16, t.device("cuda", 1), t.device("cpu")],
        7: [None, True, 2**70, 0.1, 1j, "é", b"\xff", bytearray(b"a"), {1, (2, 3)}, Counter("aab")],
    }


def check_everything(loaded, t, dtypes=DTYPES):
    assert contents_of(loaded, t) == contents_of(everything(t, dtypes), t)
    assert [tensor.dtype for tensor in loaded["dtypes"]] == [getattr(t, dtype) for dtype in dtypes]
    assert loaded["state"]._metadata == {"": {"version": 2}} and loaded["odd"][2].note == "kept"
    assert {type(value) for value in loaded["state"].values()} == {t.nn.Parameter}
    start = loaded["state"]["frozen"].data_ptr()
    assert [view.data_ptr() - start for view in loaded["views"]] == [0, 0, 12, 20]


@both_ways
@pytest.mark.parametrize("protocol", [2, 3, 4, -1])
def test_a_round_trip(tmp_path, protocol, mmap):
    lmmc.save(everything(lmmc), f=tmp_path / "a.pt", pickle_protocol=protocol)
    loaded = lmmc.load(f=tmp_path / "a.pt", mmap=mmap)
    check_everything(loaded, lmmc)
    assert {(t.readonly, t.data_ptr() % 64) for t in loaded["dtypes"]} == {(mmap, 0)}
    check_everything(lmmc.load(tmp_path / "a.pt", weights_only=False, mmap=mmap), lmmc)
    assert zipfile.ZipFile(tmp_path / "a.pt").testzip() is None


@both_ways
def test_pytorch_reads_ours(tmp_path, torch, mmap):
    lmmc.save(everything(lmmc), tmp_path / "a.pt")
    check_everything(torch.load(tmp_path / "a.pt", weights_only=True, mmap=mmap), torch)
    x = lmmc.arange(4, dtype=lmmc.int32)
    odd = b"", lmmc.strided, x.flip(0), x[::-1], x, x.view(lmmc.uint8)[3:6], x.to("meta")
    theirs = torch.load(saved([*odd, nn.Buffer(x)]), weights_only=True)
    assert theirs[:2] == [b"", torch.strided] and theirs[6].is_meta
    assert [t.tolist() for t in theirs[2:6]] == [t.tolist() for t in odd[2:6]]
    assert theirs[5].data_ptr() == theirs[4].data_ptr() + 3
    assert isinstance(theirs[7], torch.nn.Buffer)


@both_ways
@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("is_zip", [False, True])
def test_we_read_pytorchs(tmp_path, torch, is_zip, protocol, mmap):
    options = {"_use_new_zipfile_serialization": is_zip, "pickle_protocol": protocol}
    torch.save(everything(torch), tmp_path / "a.bin", **options)
    check_everything(lmmc.load(tmp_path / "a.bin", mmap=mmap), lmmc)
    z = torch.tensor([1 + 2j]).conj()
    odd = [z, z.imag.clone()._neg_view(), torch.ones(2, device="meta"), torch.nn.Buffer(z.clone())]
    conjugate, negated, meta, buffer = lmmc.load(saved(odd, torch, **options))
    assert (conjugate.item(), negated.item(), meta.is_meta) == (1 - 2j, 2, True)
    assert type(buffer) is nn.Buffer


def test_a_dtype_that_lmmc_lacks_blocks_nothing_and_is_written_back(torch):
    scales = torch.tensor([[1.0, 2.0], [4.0, 8.0]]).to(torch.float8_e8m0fnu).T
    loaded = lmmc.load(saved({"scales": scales, "x": torch.ones(1)}, torch))
    assert (loaded["scales"].dtype, loaded["x"].item()) == ("float8_e8m0fnu", 1)
    assert torch.load(saved(loaded))["scales"].float().tolist() == [[1, 4], [2, 8]]


@pytest.mark.parametrize("is_zip", [False, True])
def test_any_object_of_pytorchs_loads_without_it(tmp_path, torch, is_zip):
    options = {"_use_new_zipfile_serialization": is_zip}
    with pytest.raises(NotImplementedError, match="Linear: PyTorch pickled it whole"):
        lmmc.load(saved(torch.nn.Linear(2, 1), torch, **options), weights_only=False)
    torch.save([argparse.Namespace(w=torch.ones(2)), np.arange(3)], tmp_path / "a.pt", **options)
    script = """if True:
        import lmmc, sys
        args, array = lmmc.load(sys.argv[1], weights_only=False)
        assert array.sum() == 3 and args.w.equal(lmmc.ones(2))
        assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.pt"], check=True)


@pytest.mark.parametrize("code", ["?", "i1", ">i2", "u8", "f2", ">f4", "f8", "c16"])
def test_numpys_numbers_are_plain_data(code, torch):
    table = np.arange(600).reshape(20, 30).astype(code)
    values = [table, table.T, table[:0], table[1, 1], table[1, 1, ...]]
    *loaded, dtype = lmmc.load(saved([*values, table.dtype], torch))
    assert dtype == table.dtype
    for ours, value in zip(loaded, values, strict=True):
        assert type(ours) is type(value) and ours.dtype.str[1:] == value.dtype.str[1:]
        assert np.array_equal(ours, value)


@pytest.mark.parametrize("dtype", [object, "U2", "M8[s]", [("a", "f4")]])
def test_numpys_other_dtypes_need_trust(dtype, torch):
    with pytest.raises(pickle.UnpicklingError, match="not of numbers"):
        lmmc.load(saved([np.zeros(2, dtype)], torch))


def test_loading_imports_neither_numpy_nor_pytorch(tmp_path):
    lmmc.save(everything(lmmc), tmp_path / "a.pt")
    script = (
        "import lmmc, sys; lmmc.load(sys.argv[1]); assert not {'numpy', 'torch'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.pt"], check=True)


def vector(kind, count, location="cpu", *dtype):
    reference = group(data("storage"), name(kind), *map(data, ("0", location, count))) + b"Q"
    arguments = reference, *map(data, (0, (2,), (1,), False, None)), *map(name, dtype)
    return call(f"torch._utils._rebuild_tensor_v{2 + len(dtype)}", *arguments) + b"."


@pytest.mark.parametrize(
    "pickled, code",
    [
        (vector("torch.ShortStorage", 2), ">i2"),
        (vector("torch.ComplexFloatStorage", 2), ">c8"),
        (vector("torch.storage.UntypedStorage", 8, "cpu", "torch.uint32"), ">u4"),
    ],
)
def test_big_endian_files(pickled, code):
    members = {"byteorder": b"big", "data/0": np.array([1, 258], code).tobytes()}
    assert lmmc.load(io.BytesIO(zipped(pickled, members))).tolist() == [1, 258]


@pytest.mark.parametrize("location", ["cuda:7", "mps"])
def test_map_location(location):
    def load(*arguments):
        file = zipped(vector("torch.ByteStorage", 2, location), {"data/0": b"\1\2"})
        return lmmc.load(io.BytesIO(file), *arguments)

    for elsewhere in None, {"cuda:0": "meta"}, lambda storage, tag: None:
        with pytest.warns(UserWarning, match=f"'{location}' stay on the cpu"):
            assert load(elsewhere).tolist() == [1, 2]
    for here in "cpu", lmmc.device("cpu"), {location: "cpu"}, lambda storage, tag: storage.cpu():
        assert load(here).tolist() == [1, 2]
    assert load("meta").is_meta and load(lambda storage, tag: storage.to(device="meta")).is_meta
    with pytest.raises(lmmc.Error):
        load("cuda:7")
    with pytest.raises(TypeError, match="a storage of that size"):
        load(lambda storage, tag: "cpu")


@pytest.mark.parametrize("format", ["npy", "safetensors"])
def test_map_location_moves_the_tensors_of_any_format(format):
    assert lmmc.load(saved(lmmc.ones(2), format=format), "meta").is_meta


@pytest.mark.any_device
def test_tensors_come_back_on_their_device():
    x = lmmc.arange(6.0).view(2, 3)
    for ours, loaded in zip(views := [x[:, 0], x[:, 2], x[0]], again(views), strict=True):
        assert loaded.device == x.device and loaded.equal(ours)


VIEWS = {
    "slice": lambda x: [x[2, 3:5]],
    "column twice": lambda x: [x[:, 1], x[:, 1]],
    "far apart": lambda x: [x[0, :2], x[-1, -2:]],
    "crossing": lambda x: [x[:, 1], x[3], x[:, 5]],
    "broadcast": lambda x: [x[::9, :1].expand(-1, 1000)],
    "windows": lambda x: [x[0, ::2].unfold(0, 6, 1)],
    "reversed": lambda x: [x[::-3, 0], x[1]],
    "empty": lambda x: [x[3:3], x[:, :0]],
}


@pytest.mark.parametrize("take", VIEWS.values(), ids=VIEWS)
def test_views_publish_only_their_own_elements(take):
    views = take(lmmc.arange(1, 401, dtype=lmmc.int16).view(20, 20))
    assert [view.tolist() for view in again(views)] == [view.tolist() for view in views]
    archive = zipfile.ZipFile(saved(views))
    stored = b"".join(archive.read(name) for name in archive.namelist() if "/data/" in name)
    wanted = {number for view in views for number in view.flatten().tolist()}
    assert set(np.frombuffer(stored, "int16")) - {0} == wanted
    assert len(stored) <= (800 if take is VIEWS["crossing"] else 4 * len(wanted))


def test_views_with_gaps_stay_tied():
    x = lmmc.ones(4, 4)
    column, twin, row = again([x[:, 1], x[:, 1], x[2]])
    column[2] = 5
    assert twin.tolist() == [1, 1, 5, 1] and row.tolist() == [1, 5, 1, 1]


class Tagged(lmmc.Tensor):
    pass


def test_modules_optimizers_and_quantized_weights():
    model = nn.Sequential(
        nn.Linear(32, 32), nn.BatchNorm1d(32), nn.Linear(32, 32), nn.LazyLinear(1)
    )
    model[2].weight, x = model[0].weight, lmmc.linspace(-1, 1, 96).view(3, 32)
    assert nn.parameter.is_lazy(again(model, weights_only=False)[3].weight)
    model(x)
    optimizer = lmmc.optim.Adam(model.parameters())
    model(x).sum().backward()
    optimizer.step()
    twin = lmmc.load(saved(model), weights_only=False)
    assert twin[2].weight is twin[0].weight and twin(x).equal(model(x))
    state = optimizer.state_dict()
    assert contents_of(lmmc.load(saved(state)), lmmc) == contents_of(state, lmmc)
    weights = lmmc.quantize(x, "int4").T
    assert again([weights])[0].dequantize().equal(weights.dequantize())
    assert type(again(x.as_subclass(Tagged), weights_only=False)) is Tagged
    assert again(x.storage()).tolist() == x.flatten().tolist()


@pytest.mark.parametrize("name", ["a.pt", "a.PTH", "a.bin", "a.ckpt", "a.pth.tar", "a.7", "a"])
def test_a_state_dict_comes_back_whole_under_any_name(tmp_path, name):
    state = nn.BatchNorm1d(2).state_dict()
    lmmc.save(state, tmp_path / name)
    loaded = lmmc.load(tmp_path / name)
    assert contents_of(loaded, lmmc) == contents_of(state, lmmc)
    assert loaded._metadata == state._metadata


def test_an_open_file_goes_by_its_name_and_by_what_it_must_hold(tmp_path):
    def is_checkpoint(obj, name, **options):
        with open(tmp_path / name, "wb") as file:
            lmmc.save(obj, file, **options)
        return b"data.pkl" in (tmp_path / name).read_bytes()

    flat = {"a": lmmc.ones(1)}
    assert is_checkpoint(flat, "a.pt") and is_checkpoint({"step": 1}, "a.log")
    assert not is_checkpoint(flat, "a.log") and not is_checkpoint(flat, "a.pt", metadata={})
    assert not is_checkpoint({"a": np.ones(1)}, "a.bin")


@both_ways
def test_several_saves_to_one_file_load_in_turn(tmp_path, mmap):
    with open(tmp_path / "log.bin", "w+b") as file:
        file.write(b"abc")
        for step in range(3):
            lmmc.save([lmmc.tensor(step)], file)
        lmmc.save(lmmc.tensor([3]), file, format="npz")
        file.seek(3)
        assert [lmmc.load(file, mmap=mmap)[0].item() for _ in range(4)] == [0, 1, 2, 3]
    (tmp_path / "two.pt").write_bytes(saved([1]).getvalue() + saved([2]).getvalue())
    with pytest.raises(ValueError, match="several archives"):
        lmmc.load(tmp_path / "two.pt")


def test_shards(tmp_path):
    shards = {key: f"pytorch_model-0000{n}-of-00002.bin" for n, key in enumerate("ab", 1)}
    for key, shard in shards.items():
        lmmc.save({key: lmmc.tensor(ord(key))}, tmp_path / shard)
    (tmp_path / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": shards}))
    assert lmmc.load(tmp_path) == {"a": 97, "b": 98} and lmmc.load_metadata(tmp_path) == {}
    lmmc.save([1], tmp_path / shards["b"])
    with pytest.raises(ValueError, match="no shard"):
        lmmc.load(tmp_path)


def test_safe_globals():
    stored = [argparse.Namespace(a=1), lmmc.ones(1).as_subclass(Tagged)]
    with lmmc.serialization.safe_globals([argparse.Namespace, Tagged]):
        assert again(stored) == stored
    with pytest.raises(pickle.UnpicklingError, match="argparse.Namespace.*weights_only=False"):
        again(stored)
    lmmc.serialization.add_safe_globals([pair := (argparse.Namespace, "argparse.Namespace")])
    try:
        assert again(stored[0]).a == 1 and lmmc.serialization.get_safe_globals() == [pair[0]]
    finally:
        lmmc.serialization.clear_safe_globals()


def test_what_cannot_be_saved_leaves_the_old_file(tmp_path):
    (tmp_path / "a.pt").write_bytes(b"old")
    looped = lmmc.ones(1)
    looped.owner = [looped]
    with pytest.raises(ValueError, match="lead back"):
        lmmc.save(looped, tmp_path / "a.pt")
    with pytest.raises(pickle.PicklingError, match="lambda"):
        lmmc.save([lambda: 1], tmp_path / "a.pt")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
