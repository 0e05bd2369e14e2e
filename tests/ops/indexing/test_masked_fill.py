"""Filling under masks that miss long stretches, which in place are left alone."""

import numpy as np
import pytest

import lmmc

from samples import assert_same

pytestmark = pytest.mark.any_device


@pytest.mark.parametrize("density", [0, 0.01, 0.5, 1])
def test_sparse_and_dense_masks(density, isa):
    rng = np.random.default_rng(0)
    x, mask = rng.random((7, 1003), "float32"), rng.random((7, 1003)) < density
    expected = np.where(mask, np.float32(2), x)
    assert_same(lmmc.tensor(x).masked_fill(lmmc.tensor(mask), 2), expected)
    assert_same(lmmc.tensor(x).masked_fill_(lmmc.tensor(mask), 2), expected)


def test_triangles_in_place(isa):
    x = np.random.default_rng(1).random((150, 203), "float32")
    assert_same(lmmc.tensor(x).tril_(5), np.tril(x, 5))
    assert_same(lmmc.tensor(x).triu_(-5), np.triu(x, -5))
