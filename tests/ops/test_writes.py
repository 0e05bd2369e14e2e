"""Writing into existing tensors: overlap, refusals, and what is allocated on the way."""

import subprocess
import sys

import numpy as np
import pytest

import lmmc

from samples import assert_same, random_values, refused


def random_view(rng, memory, shape):
    steps = rng.choice([1, 1, -1, 2, -2], 2)
    view = (memory.T if rng.random() < 0.3 else memory)[:: steps[0], :: steps[1]]
    row, column = rng.integers(0, 3, 2)
    return view[row : row + shape[0], column : column + shape[1]]


@pytest.mark.parametrize("shape", [(1, 5), (4, 4), (3, 70), (70, 70), (190, 190)])
def test_a_write_acts_as_if_its_inputs_were_read_first(shape):
    rng = np.random.default_rng(0)
    memory = random_values(rng, (2 * max(shape) + 6,) * 2, "int32")
    for _ in range(40):
        out, a = random_view(rng, memory, shape), random_view(rng, memory, shape)
        b = random_view(rng, memory, (rng.choice([1, shape[0]]), shape[1]))
        target, x, y = map(lmmc.from_numpy, (out, a, b))
        expected = a - b
        assert_same(lmmc.sub(x, y, out=target), expected)
        expected = out + a
        assert_same(target.add_(x), expected)
        expected = np.broadcast_to(b, shape).copy()
        assert_same(target.copy_(y), expected)


@pytest.mark.parametrize("other", ["int16", "int32", "int64"])
def test_the_same_memory_as_another_dtype(other):
    x = lmmc.arange(5000.0)
    source = x.view(getattr(lmmc, other))[:2500]
    expected = source.numpy().astype("float32")
    assert_same(x[:2500].copy_(source), expected)


def test_filling_with_one_of_its_own_elements():
    x = lmmc.arange(100_000)
    assert (x.sub_(x[5]).numpy() == np.arange(100_000) - 5).all()
    assert (x.fill_(x[7]).numpy() == 2).all()


@pytest.mark.parametrize("strides", [(0, 1), (1, 1), (2, 1), (4, 2)])
def test_an_output_that_overlaps_itself_is_refused(strides, no_leaks):
    out, ones = lmmc.zeros(20).as_strided((3, 3), strides), lmmc.ones(3, 3)
    for write in [out.add_, out.copy_, lambda x: lmmc.matmul(x, x, out=out)]:
        with refused(ValueError, "overlaps itself"):
            write(ones)
    assert not out.numpy().any()
    assert_same(out.fill_(1), ones.numpy())


def test_interwoven_axes_that_do_not_overlap_are_accepted():
    out = lmmc.zeros(20).as_strided((3, 2), (2, 3))
    assert out.add_(lmmc.arange(6).view(3, 2)).tolist() == [[0, 1], [2, 3], [4, 5]]


def test_an_empty_out_takes_the_shape_and_keeps_its_dtype():
    out = lmmc.empty(0, dtype=lmmc.float64)
    assert lmmc.add(lmmc.ones(2, 3), 1, out=out) is out
    assert_same(out, np.full((2, 3), 2.0))


def test_a_target_is_never_broadcast_or_resized():
    for target in [lmmc.zeros(3), lmmc.zeros(0, 1, 1)]:
        with refused(ValueError, "shape"):
            target.add_(lmmc.ones(2, 3))
        with refused(ValueError, "shape"):
            target.copy_(lmmc.ones(2, 3))
    with refused(ValueError, "shape"):
        lmmc.neg(lmmc.ones(3), out=lmmc.ones(2, 3))


@pytest.mark.parametrize("name", ["floor_divide_", "remainder_", "fmod_"])
def test_a_zero_divisor_anywhere_writes_nothing(name, no_leaks):
    x, divisor = lmmc.full((50_000,), 7), lmmc.full((50_000,), 256)
    divisor[-1] = 0
    with refused(ZeroDivisionError):
        getattr(x, name)(divisor)
    assert (x.numpy() == 7).all()


def test_a_list_is_copied_at_full_precision():
    assert lmmc.zeros(2, dtype=lmmc.float64).copy_([0.1, 1e300]).tolist() == [0.1, 1e300]


# Freed blocks are cached and zeros are mapped lazily, so only the process's peak tells.
PEAK_SCRIPT = """
import lmmc

def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))

lmmc.set_num_threads(2)
out, x = lmmc.ones(3000, 3000), lmmc.ones(3000, 3000, dtype=lmmc.int16)
row, before = lmmc.ones(3000, dtype=lmmc.float64), peak()
out.add_(row).mul_(x.T).sub_(x[::-1, ::-1]).copy_(x.T).clamp_(row, 2).exp_()
lmmc.lt(x, row, out=out.T)
out[:, ::2].add_(out[:, 1::2])
x.sum(0), x.T.argmax(), x.mean(1, dtype=lmmc.float32), out.sum(dtype=lmmc.float64)
x @ row, x.T @ out[:, :20], row.expand(3000, -1).amax(0)
print(peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.unsanitized("shadow memory and the quarantine count towards the peak")
def test_no_full_size_temporaries():
    growth = subprocess.check_output([sys.executable, "-c", PEAK_SCRIPT])
    assert int(growth) < 3000 * 3000
