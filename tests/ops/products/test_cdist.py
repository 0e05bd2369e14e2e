"""Distances and directions among points that are close, far off, huge or tiny."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial import distance

import lmmc
from lmmc.nn import functional as F


def cloud(kind, dtype):
    rng = np.random.default_rng(0)
    points = rng.standard_normal((150, 12))
    exponent = np.finfo(dtype).maxexp * 3 // 4
    if kind == "outlier":
        points[7] = 1e15
    points[-20:] = points[:20] * (1 + 1e-5)
    points[-1] = points[0]
    offset = {"far": 2e4, "clusters": 1e5 * rng.integers(3, size=(150, 1))}.get(kind, 0)
    scale = {"huge": exponent, "tiny": -exponent}.get(kind, 0)
    return (points + offset).astype(dtype), 2.0**scale


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("kind", ["plain", "far", "clusters", "outlier", "huge", "tiny"])
def test_cdist_and_its_gradient(kind, dtype):
    points, scale = cloud(kind, dtype)
    wide, eps = points.astype("float64"), np.finfo(dtype).eps
    a, b = (lmmc.tensor(x * np.array(scale, dtype), requires_grad=True) for x in (points, points))
    ours, expected = lmmc.cdist(a.expand(2, -1, -1), b)[1], distance.cdist(wide, wide)
    np.testing.assert_allclose(ours.detach().double() / scale, expected, 16 * eps)

    weights = np.random.default_rng(1).standard_normal(expected.shape).astype(dtype)
    ours.backward(lmmc.tensor(weights))
    slopes = (wide[:, None] - wide) * (weights / np.where(expected, expected, np.inf))[..., None]
    np.testing.assert_allclose(a.grad, slopes.sum(1), 0, 150 * eps)
    np.testing.assert_allclose(b.grad, -slopes.sum(0), 0, 150 * eps)


def test_cdist_of_whole_numbers_is_exact():
    line = lmmc.arange(20000.0, 20026).unsqueeze(1)
    assert lmmc.cdist(line, line)[0].tolist() == list(range(26))


def test_a_point_that_is_not_finite_spoils_only_its_own_distances():
    points = cloud("plain", "float32")[0]
    points[3, 0], points[4, 1] = np.nan, np.inf
    ours = lmmc.cdist(lmmc.tensor(points), lmmc.tensor(points[5:]))
    np.testing.assert_allclose(ours, distance.cdist(points, points[5:]), 2e-6)


def test_cdist_has_a_second_derivative_among_close_points():
    points = np.random.default_rng(0).standard_normal((30, 4))
    a, b = lmmc.tensor(points, requires_grad=True), lmmc.tensor(points + 1e-3)
    (slopes,) = lmmc.autograd.grad(lmmc.cdist(a, b).sum(), a, create_graph=True)
    slopes[:, 0].sum().backward()
    steps = points[:, None] - (points + 1e-3)
    lengths = np.linalg.norm(steps, axis=-1, keepdims=True)
    expected = (np.eye(4)[0] / lengths - steps * steps[..., :1] / lengths**3).sum(1)
    np.testing.assert_allclose(a.grad, expected, 1e-9)


@pytest.mark.parametrize("scale", [1, 1e20, 3e38])
def test_cosines_stay_within_one(scale):
    rows = np.random.default_rng(0).uniform(-1, 1, (60, 33))
    x, expected = (
        lmmc.tensor((rows * scale).astype("float32")),
        1 - distance.cdist(rows, rows, "cosine"),
    )
    for cosine in (lmmc.cosine_similarity, lmmc.compile(lmmc.cosine_similarity)):
        assert 1 - 1e-6 < cosine(x, x).min() <= cosine(x, x).max() <= 1
        assert cosine(x, -x).min() >= -1
        table = cosine(x.unsqueeze(1), x, -1)
        assert table.max() <= 1
        np.testing.assert_allclose(table, expected, 0, 1e-6)
    np.testing.assert_allclose(F.normalize(x), rows / np.linalg.norm(rows, axis=1)[:, None], 1e-6)


@pytest.mark.unsanitized("it measures the process's memory")
@pytest.mark.parametrize(
    "expression",
    [
        "lmmc.cdist(a, b, 1)",
        "lmmc.cdist(a, b, compute_mode='donot_use_mm_for_euclid_dist')",
        "lmmc.cosine_similarity(a.unsqueeze(1), b, -1)",
        "lmmc.linalg.vecdot(a.unsqueeze(1), b)",
    ],
)
def test_a_table_of_pairs_does_not_hold_every_coordinate_of_each(expression):
    program = f"""
import lmmc
for count in (2, 300):
    a, b = (lmmc.rand(count, 256, requires_grad=True) for _ in range(2))
    {expression}.sum().backward()
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    before, after = map(int, subprocess.check_output([sys.executable, "-c", program]).split())
    assert after - before < 30_000  # kB, where the coordinates take 90,000
