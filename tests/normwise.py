"""Closeness in the Frobenius norm, in which factorizations and transforms are accurate."""

import numpy as np


def assert_near(ours, expected, roundings=8):
    ours = ours.numpy()
    assert ours.shape == expected.shape
    bound = roundings * np.finfo(ours.dtype).eps * np.linalg.norm(expected.ravel())
    assert np.linalg.norm((ours - expected).ravel()) <= bound
