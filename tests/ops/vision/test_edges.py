"""What PyTorch cannot judge in the pools and in resampling: randomness, ranges and zero weights."""

import math

import numpy as np
import pytest

import lmmc
from lmmc.nn import functional as F

from samples import assert_holds, refused


def test_a_name_in_both_modules_is_one_op():
    assert lmmc.conv2d is F.conv2d
    assert lmmc.native_channel_shuffle is F.channel_shuffle


def test_a_volumes_window_of_only_padding_has_no_index():
    x = lmmc.ones(1, 1, 1, 1)
    for axis in np.eye(3, dtype=int):
        kernel, padding = (axis + 1).tolist(), axis.tolist()
        values, indices = F.max_pool3d(x, kernel, 1, padding, kernel, return_indices=True)
        assert (values.item(), indices.item()) == (-math.inf, -1)


def test_fractional_windows_follow_the_seed_and_cover_each_plane():
    def starts(seed):
        lmmc.manual_seed(seed)
        return F.fractional_max_pool2d(lmmc.zeros(8, 2, 20), 2, (1, 13), return_indices=True)[1]

    first = starts(0)
    assert first.equal(starts(0))
    assert not first.equal(starts(1))
    assert len(first.unique(dim=0)) > 1
    assert first.diff().unique().tolist() == [1, 2]
    assert first[..., [0, -1]].unique().tolist() == [0, 18]


def test_a_value_that_is_unpooled_twice_has_one_gradient():
    x = lmmc.tensor([[1.0, 5.0, 2.0]], requires_grad=True)
    F.max_unpool1d(*F.max_pool1d(x, 2, 1, return_indices=True), 2, 1).sum().backward()
    assert x.grad.tolist() == [[0, 1, 0]]


@pytest.mark.parametrize("power", [1, 2, 3, 40.5])
def test_lp_pool_keeps_its_range(power):
    x = lmmc.tensor([[1e30, 1e30, 1e-30, 1e-30, 0, 0]], requires_grad=True)
    result = F.lp_pool1d(x, power, 2)
    result.sum().backward()
    root = 2 ** (1 / power)
    np.testing.assert_allclose(result.detach()[0], np.array([1e30, 1e-30, 0]) * root, 1e-6)
    np.testing.assert_allclose(x.grad[0], [root / 2] * 4 + [0, 0], 1e-5)


@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_a_weight_of_zero_hides_nan(mode):
    x = lmmc.arange(9.0).view(1, 1, 3, 3)
    x[..., 1, 1] = math.nan
    corners = F.interpolate(x, 5, mode=mode, align_corners=True)[..., ::2, ::2]
    grid = F.affine_grid(lmmc.eye(2, 3)[None], x.shape, True)
    for result in (corners, F.grid_sample(x, grid, mode, align_corners=True)):
        assert_holds(result, x.numpy(), "float32")


def test_antialiasing_spreads_an_infinity_no_further_than_its_filter():
    x = lmmc.zeros(1, 1, 1, 40)
    x[..., 0] = x[..., -1] = math.inf
    result = F.interpolate(x, (1, 7), mode="bilinear", antialias=True)
    assert result.flatten().tolist() == [math.inf, 0, 0, 0, 0, 0, math.inf]


@pytest.mark.peers
@pytest.mark.parametrize(("mode", "antialias"), [("bicubic", False), ("lanczos", True)])
def test_bytes_round_once_and_saturate(torch, mode, antialias):
    pixels = np.random.default_rng(0).choice([0, 255], (1, 2, 7, 5)).astype("uint8")
    options = {"size": (5, 11), "mode": mode, "antialias": antialias}
    exact = torch.nn.functional.interpolate(torch.tensor(pixels).double(), **options).numpy()
    ours = F.interpolate(lmmc.tensor(pixels), **options)
    assert (ours.dtype, exact.min() < -1, exact.max() > 256) == (lmmc.uint8, True, True)
    assert np.abs(ours.numpy() - exact.clip(0, 255)).max() < 0.501


@pytest.mark.parametrize(
    ("padding", "expected"),
    [("zeros", [0, 0, 0, math.nan]), ("border", [1, 3, 3, 1]), ("reflection", [1, 2, 1, 1])],
)
def test_coordinates_that_are_far_off_or_no_numbers(padding, expected):
    grid = lmmc.tensor([[[[x, 0] for x in (-math.inf, 2.0**127, math.inf, math.nan)]]])
    result = F.grid_sample(lmmc.tensor([[[[1.0, 3.0]]]]), grid, padding_mode=padding)
    assert_holds(result.flatten(), np.array(expected), "float32")


def test_refusals(no_leaks):
    x = lmmc.ones(1, 2, 3, 3, 3)
    with refused(ValueError, r"conv3d: .*\(1, 2, 3, 3, 3\).*must have 3 channels"):
        F.conv3d(x, lmmc.ones(1, 3, 1, 1, 1))
    with refused(TypeError, "conv_transpose3d: .*int64"):
        F.conv_transpose3d(x.long(), lmmc.ones(2, 1, 1, 1, 1).long())
    with refused(ValueError, "fractional_max_pool3d: .*not both"):
        F.fractional_max_pool3d(x, 1, 2, 0.5)
    with refused(ValueError, "lp_pool3d: norm_type"):
        F.lp_pool3d(x, 0, 2)
    with refused(ValueError, "grid_sampler: the modes"):
        lmmc.grid_sampler(x, lmmc.ones(1, 1, 1, 1, 3), 3, 0, False)
