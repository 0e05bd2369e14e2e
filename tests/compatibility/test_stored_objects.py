"""A pickle that a release wrote, of the objects that the other golden files lack."""

import pickle
from pathlib import Path

import lmmc

GOLDEN = Path(__file__).with_name("golden")


def test_version_1_objects():
    stored = pickle.loads((GOLDEN / "objects.pickle").read_bytes())
    assert stored["generator"].get_state().equal(lmmc.Generator().manual_seed(7).get_state())
    assert stored["leaf"].requires_grad and stored["leaf"].tolist() == [1, 2]
    assert type(stored["max"]) is lmmc.return_types.max
    assert (stored["max"].values.item(), stored["max"].indices.item()) == (5, 1)
    assert stored["names"] == [lmmc.channels_last, lmmc.add, lmmc.Tensor.add_, lmmc.linalg.inv]
    assert isinstance(stored["error"], lmmc.Error) and isinstance(stored["error"], IndexError)
    assert stored["error"].status is lmmc.capi.Status.INDEX_OUT_OF_BOUNDS
