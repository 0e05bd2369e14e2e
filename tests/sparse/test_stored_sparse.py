"""Sparse tensors in pickles and files, and to and from SciPy."""

import copy
import pickle
from multiprocessing.reduction import ForkingPickler
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sparse_samples import MATRICES, dense, sample

import lmmc

GOLDEN = Path(__file__).parent / "golden"
ARRAY = np.array([[0, 1, 0, 0], [2, 0, 0, 3]], "float32")  # which each golden tensor stands for


@pytest.mark.parametrize("form", MATRICES)
def test_round_trips(form, tmp_path):
    a, array = sample(np.random.default_rng(0), form)
    lmmc.ones(1).share_memory_()  # which hooks into multiprocessing's pickler
    lmmc.save({"a": a.requires_grad_()}, path := tmp_path / "a.safetensors")
    copies = [
        pickle.loads(pickle.dumps(a)),
        pickle.loads(ForkingPickler.dumps(a)),
        copy.deepcopy(a),
    ]
    assert all(each.requires_grad for each in copies)
    for each in *copies, lmmc.load(path)["a"], lmmc.load(path, mmap=True)["a"]:
        assert (each.layout, each.is_coalesced()) == (a.layout, a.is_coalesced())
        np.testing.assert_array_equal(dense(each), array)
    assert all(each.is_leaf for each in copies)


def test_version_1_still_loads():
    for stored in (
        lmmc.load(GOLDEN / "version1.safetensors"),
        pickle.loads((GOLDEN / "version1.pickle").read_bytes()),
    ):
        assert sorted(stored) == ["bsc", "bsr", "coo", "csc", "csr"]
        for name, a in stored.items():
            assert a.layout.name == f"sparse_{name}"
            np.testing.assert_array_equal(dense(a), ARRAY, strict=True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "version 1, not 2"),
        ({"layout": "strided"}, "layout must be"),
        ({"shape": [2, 3]}, "out of bounds"),
        ({"shape": None}, "must be a list"),
        ({"plain_indices": lmmc.tensor([1, 3, 0])}, "must rise within"),
        ({"compressed_indices": lmmc.tensor([0, 4, 3])}, "must rise from"),
        ({"values": lmmc.ones(2)}, "do not make"),
    ],
)
def test_what_is_stored_is_checked(change, words):
    rebuild, (kind, *stored) = lmmc.tensor(ARRAY).to_sparse_csr().__reduce__()
    with pytest.raises(lmmc.Error, match=words):
        rebuild(kind, *[{key: change.get(key, x[key]) for key in x} for x in stored])


@pytest.mark.parametrize("format", ["coo", "csr", "csc", "bsr"])
def test_scipy_shares_its_memory(format):
    def arrays(x):
        return (x.data, *(x.coords if format == "coo" else (x.indptr, x.indices)))

    given = scipy.sparse.coo_array(ARRAY).asformat(format)
    a = lmmc.sparse.from_scipy(given)
    back = lmmc.sparse.to_scipy(a)
    assert a.layout.name == f"sparse_{format}" and back.format == format
    assert all(map(np.shares_memory, arrays(given), arrays(back)))
    np.testing.assert_array_equal(dense(a), ARRAY)


@pytest.mark.parametrize("form", MATRICES)
def test_every_layout_goes_to_scipy(form):
    a, array = sample(np.random.default_rng(0), form)
    np.testing.assert_array_equal(lmmc.sparse.to_scipy(a).toarray(), array)


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("format", ["coo", "csr", "csc", "bsr", "dia"])
def test_scipys_files_load(format, kind, tmp_path):
    given = getattr(scipy.sparse, f"{format}_{kind}")(ARRAY)
    scipy.sparse.save_npz(path := tmp_path / "a.npz", given, compressed=kind == "array")
    for a in lmmc.load(path), lmmc.load(path, mmap=True), lmmc.sparse.from_scipy(given):
        np.testing.assert_array_equal(dense(a), ARRAY, strict=True)
    arrays = lmmc.load(path, sparse=False)
    assert arrays["shape"].tolist() == [2, 4]
    lmmc.save(arrays | {"more": lmmc.ones(1)}, tmp_path / "b.npz")
    assert isinstance(lmmc.load(tmp_path / "b.npz"), dict)


def test_scipy_sorting_its_rows_changes_no_tensor():
    given = scipy.sparse.csr_array(([1.0, 2, 3], [2, 0, 1], [0, 3]))
    a = lmmc.sparse.from_scipy(given)
    doubled = a * 2
    given.sort_indices()
    lmmc.sparse.to_scipy(a * 3).sort_indices()
    assert dense(a).tolist() == [[2, 3, 1]] and dense(doubled).tolist() == [[4, 6, 2]]
