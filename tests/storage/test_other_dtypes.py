"""Entries that no tensor can hold, beside those that one can."""

import copy
import pickle

import numpy as np
import pytest

import lmmc

pytestmark = pytest.mark.parametrize("mmap", [False, True])

ARRAYS = {
    "labels": np.array([["cat", "é"], ["", "🙂"]]).T,
    "title": np.array("run 7"),
    "codes": np.array([b"ab", b"c"]),
    "days": np.array(["2024-02-29", "NaT"], "M8[D]"),
    "waits": np.array([1, 2], ">m8[s]"),
    "none": np.array([], "U3"),
    "rows": np.array([(1, "a")], [("数", "i2"), ("é", "U1")]),
    "long": np.array([1], np.longdouble) / 3,
}


@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
@pytest.mark.parametrize("write", [np.savez, np.savez_compressed])
def test_text_and_dates_in_an_archive_are_numpy_arrays(tmp_path, write, mmap):
    write(tmp_path / "a.npz", x=[1.5], **ARRAYS)
    loaded = lmmc.load(tmp_path / "a.npz", mmap=mmap)
    lmmc.save(loaded | {"y": np.arange(2)}, tmp_path / "b.npz")
    assert lmmc.is_tensor(loaded["x"]) and loaded["labels"].flags.writeable != mmap
    with np.load(tmp_path / "b.npz") as again:
        assert again["x"] == 1.5 and again["y"].tolist() == [0, 1]
        for name, array in ARRAYS.items():
            assert type(loaded[name]) is np.ndarray
            np.testing.assert_array_equal(loaded[name], array, strict=True)
            np.testing.assert_array_equal(again[name], array, strict=True)


class Unloadable:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


def test_objects_in_an_archive_are_never_unpickled(tmp_path, mmap):
    np.savez(tmp_path / "a.npz", x=[1], trap=Unloadable(), settings={"rate": 2})
    loaded = lmmc.load(tmp_path / "a.npz", mmap=mmap)
    assert loaded["x"].tolist() == [1]
    with pytest.raises(TypeError, match="'trap' has dtype 'object'"):
        loaded["trap"].item()
    lmmc.save(loaded, tmp_path / "b.npz")
    with np.load(tmp_path / "b.npz", allow_pickle=True) as again:
        assert again["settings"].item() == {"rate": 2}


USES = [
    lambda x: x.float(),
    lambda x: x[0],
    lambda x: 2 * x,
    lambda x: lmmc.ones(3) + x,
    lambda x: lmmc.ones(3) @ x,
    lambda x: lmmc.ones(3).copy_(x),
    lambda x: lmmc.cat([x]),
    lambda x: lmmc.nn.functional.linear(lmmc.ones(3), x),
    lmmc.exp,
    lmmc.tensor,
    np.asarray,
]


def test_a_dtype_that_lmmc_lacks_is_named_when_used(tmp_path, mmap, torch):
    from safetensors.torch import load_file, save_file

    scales = torch.tensor([127, 128, 129], dtype=torch.uint8).view(torch.float8_e8m0fnu)
    save_file({"scales": scales, "w": torch.ones(2)}, tmp_path / "a.safetensors")
    loaded = lmmc.load(tmp_path / "a.safetensors", mmap=mmap)
    entry = loaded["scales"]
    assert loaded["w"].tolist() == [1, 1] and not hasattr(entry, "requires_grad")
    assert (entry.dtype, entry.shape, entry.raw.tolist()) == ("F8_E8M0", (3,), [127, 128, 129])
    for use in USES:
        with pytest.raises(lmmc.Error, match="F8_E8M0"):
            use(entry)
    with pytest.raises(TypeError, match="cannot hold F8_E8M0; .safetensors can"):
        lmmc.save(loaded, tmp_path / "b.npz")
    lmmc.save(pickle.loads(pickle.dumps(copy.deepcopy(loaded))), tmp_path / "b.safetensors")
    assert load_file(tmp_path / "b.safetensors")["scales"].float().tolist() == [1, 2, 4]
