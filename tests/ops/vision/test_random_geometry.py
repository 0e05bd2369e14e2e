"""Random sizes and settings, with PyTorch's results and gradients in float64."""

import zlib

import numpy as np
import pytest

import lmmc

pytestmark = pytest.mark.peers


class Draws:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def int(self, low, high):
        return int(self.rng.integers(low, high, endpoint=True))

    def ints(self, count, low, high):
        return tuple(self.int(low, high) for _ in range(count))

    def choice(self, *options):
        return options[self.rng.integers(len(options))]

    def values(self, *shape):
        return self.rng.standard_normal(shape)

    def images(self, rank, low=1, high=7, channels=2):
        return self.values(*self.choice((), (1,), (2,)), channels, *self.ints(rank, low, high))


def convolution(draw):
    x, weight = draw.images(3, channels=4), draw.values(6, 2, *draw.ints(3, 1, 3))
    stride, padding = draw.choice((draw.ints(3, 1, 3), draw.ints(3, 0, 3)), (1, "same"))
    return "conv3d", x, weight, draw.values(6), stride, padding, draw.ints(3, 1, 2), 2


def transposed_convolution(draw):
    rank = draw.int(1, 3)
    x, weight = draw.images(rank, high=4, channels=4), draw.values(4, 3, *draw.ints(rank, 1, 4))
    stride, padding, dilation = draw.ints(rank, 1, 3), draw.ints(rank, 0, 2), draw.ints(rank, 1, 3)
    extra = [draw.int(0, max(pair) - 1) for pair in zip(stride, dilation, strict=True)]
    return f"conv_transpose{rank}d", x, weight, draw.values(6), stride, padding, extra, 2, dilation


def pool_of_volumes(draw):
    kernel = draw.ints(3, 1, 3)
    window = kernel, draw.ints(3, 1, 3), [draw.int(0, taps // 2) for taps in kernel]
    x, ceil_mode = draw.images(3, 3), draw.choice(False, True)
    return draw.choice(
        ("max_pool3d", x.round(), *window, draw.ints(3, 1, 2), ceil_mode, True),
        ("avg_pool3d", x, *window, ceil_mode, draw.choice(False, True), draw.choice(None, 5)),
    )


def adaptive_pool(draw):
    rank = draw.int(1, 3)
    x, sizes = draw.images(rank, high=11), draw.ints(rank, 1, 8)
    return draw.choice(
        (f"adaptive_max_pool{rank}d", x.round(), sizes, True),
        (f"adaptive_avg_pool{rank}d", x, sizes),
    )


def fractional_pool(draw):
    rank = draw.int(2, 3)
    x, samples = draw.values(2, 2, *draw.ints(rank, 8, 12)), draw.rng.random((2, 2, rank))
    kernel, sizes = draw.ints(rank, 1, 3), draw.ints(rank, 1, 5)
    return f"fractional_max_pool{rank}d", x, kernel, sizes, None, True, samples


def lp_pool(draw):
    power, ceil_mode = draw.choice(1, 2, 2.5, 3, -1, -2), draw.choice(False, True)
    x = abs(draw.images(2)) + 0.1
    return "lp_pool2d", x, power, draw.ints(2, 1, 4), draw.ints(2, 1, 4), ceil_mode


def interpolation(draw):
    mode = draw.choice("bilinear", "bicubic", "lanczos", "trilinear", "area")
    rank = 3 if mode in ("trilinear", "area") else 2
    # When PyTorch antialiases to one column, it gives the first row again and again.
    x = draw.values(1, 2, *(draw.ints(2, 8, 30) if rank == 2 else draw.ints(3, 4, 6)))
    factors = [draw.choice(0.26, 0.5, 0.7, 1, 1.6, 3) for _ in range(rank)]
    size = draw.choice((draw.ints(rank, 2, 12), None), (None, factors))
    corners = None if mode in ("area", "lanczos") else draw.choice(False, True)
    antialias = mode == "lanczos" or (rank == 2 and draw.choice(False, True))
    return "interpolate", x, *size, mode, corners, None, antialias


def sampling(draw):
    rank = draw.int(2, 3)
    x, grid = draw.values(2, 2, *draw.ints(rank, 1, 5)), 2 * draw.values(2, *[2] * rank, rank)
    mode = draw.choice(*["bilinear", "nearest", "bicubic"][: 5 - rank])
    padding = draw.choice("zeros", "border", "reflection")
    return "grid_sample", x, grid, mode, padding, draw.choice(False, True)


def outcome(library, name, *arguments):
    """The results, and the gradients of a sum with fixed weights."""
    given = [library.tensor(x) if isinstance(x, np.ndarray) else x for x in arguments]
    leaves = [x.requires_grad_() for x in given[:3] if isinstance(x, library.Tensor)]
    results = getattr(library.nn.functional, name)(*given)
    first, *others = results if isinstance(results, tuple) else [results]
    weights = library.tensor(np.cos(np.arange(first.numel())).reshape(first.shape))
    found = first, *others, *library.autograd.grad(first, leaves, weights)
    return [x.detach().numpy() for x in found]


KINDS = [convolution, transposed_convolution, pool_of_volumes, adaptive_pool, fractional_pool]
KINDS += [lp_pool, interpolation, sampling]


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@pytest.mark.parametrize("kind", KINDS)
def test_as_pytorch(torch, kind, request):
    draw = Draws(zlib.crc32(kind.__name__.encode()))
    for _ in range(600 if request.config.getoption("--exhaustive") else 25):
        call = kind(draw)
        described = str([getattr(x, "shape", x) for x in call])
        try:
            expected = outcome(torch, *call)
        except RuntimeError:
            with pytest.raises(lmmc.Error):
                outcome(lmmc, *call)
            continue
        for ours, theirs in zip(outcome(lmmc, *call), expected, strict=True):
            np.testing.assert_allclose(ours, theirs, 1e-10, 1e-11, err_msg=described, strict=True)
